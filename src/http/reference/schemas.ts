import { z } from "zod";

export type JsonSchema = z.core.JSONSchema.JSONSchema;
type Direction = "input" | "output";

const NAMED = "#/components/schemas/";

export const nameOf = (reference: string): string => reference.slice(NAMED.length);

/** Drops what tells a reader nothing, and leaves replies room for new fields. */
function tidy(schema: JsonSchema, io: Direction): void {
  if (schema.format) delete schema.pattern;
  if (schema.minimum === Number.MIN_SAFE_INTEGER) delete schema.minimum;
  if (schema.maximum === Number.MAX_SAFE_INTEGER) delete schema.maximum;
  if (io === "output" && schema.additionalProperties === false) delete schema.additionalProperties;
}

/** Turns the contract's schemas into JSON Schema, and gathers the named ones for a document's `components`. */
export class Schemas {
  readonly named: Record<string, JsonSchema> = {};

  constructor(readonly target: "draft-2020-12" | "draft-7" = "draft-2020-12") {}

  convert(schema: z.ZodType, io: Direction = "output"): JsonSchema {
    // Wrapped, so that a named schema is a reference even at the top.
    const converted = z.toJSONSchema(z.object({ top: schema }), {
      io,
      target: this.target,
      unrepresentable: "any",
      override: ({ jsonSchema }) => tidy(jsonSchema, io),
    });
    const { properties, $defs, definitions } = JSON.parse(
      JSON.stringify(converted).replace(/"#\/(\$defs|definitions)\//g, `"${NAMED}`),
    );
    Object.assign(this.named, $defs, definitions);
    return properties.top;
  }
}
