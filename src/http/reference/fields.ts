import escapeHtml from "escape-html";
import { type JsonSchema, nameOf } from "./schemas.js";

/** Plain text, with `code` between backticks. */
export const prose = (text = ""): string => escapeHtml(text).replace(/`([^`]+)`/g, "<code>$1</code>");

const choicesOf = (schema: JsonSchema): JsonSchema[] =>
  (schema.anyOf ?? schema.oneOf)?.flatMap((choice) => choicesOf(choice)) ?? [schema];

const childOf = (schema: JsonSchema): JsonSchema | undefined =>
  [schema.items, schema.additionalProperties].find((child) => typeof child === "object") as
    | JsonSchema
    | undefined;

function nameType(schema: JsonSchema): string {
  const { $ref, type = "any", format } = schema;
  if ($ref) return `<a href="#schema-${nameOf($ref)}">${nameOf($ref)}</a>`;
  const values = "const" in schema ? [schema.const] : schema.enum;
  if (values) return values.map((value) => escapeHtml(JSON.stringify(value))).join(" | ");
  const child = childOf(schema);
  if (child && !schema.properties && Object.keys(child).length > 0) {
    return `${type === "array" ? "list" : "map"} of ${typeOf(child)}`;
  }
  return format ?? [type].flat().join(" | ");
}

const typeOf = (schema: JsonSchema): string => choicesOf(schema).map(nameType).join(" | ");

const bounds = {
  default: "default",
  minimum: "min",
  maximum: "max",
  minLength: "min length",
  maxLength: "max length",
  maxItems: "max length",
};

function boundsOf(schema: JsonSchema): string[] {
  return choicesOf(schema).flatMap((choice) =>
    Object.entries(bounds).flatMap(([key, label]) =>
      key in choice ? `${label} ${escapeHtml(JSON.stringify(choice[key]))}` : [],
    ),
  );
}

export function renderField(
  name: string,
  schema: JsonSchema,
  required: boolean,
  notes: string[] = [],
): string {
  const remarks = [...notes, ...(required ? [] : ["optional"]), ...boundsOf(schema)].join(", ");
  const description = schema.description ? `<p>${prose(schema.description)}</p>` : "";
  return `<li><code>${escapeHtml(name)}</code> <span class="type">${typeOf(schema)}</span> <small>${remarks}</small>${description}${renderFields(schema)}</li>`;
}

/** The fields of an object, or of the objects in a list. A named schema is a link, and is not unfolded. */
function renderFields(schema: JsonSchema): string {
  const lists = choicesOf(schema).map((choice) => {
    const child = childOf(choice);
    if (!choice.properties) return child ? renderFields(child) : "";
    const fields = Object.entries(choice.properties as Record<string, JsonSchema>).map(([name, field]) =>
      renderField(name, field, choice.required?.includes(name) ?? false),
    );
    return `<ul class="fields">${fields.join("")}</ul>`;
  });
  return lists.filter(Boolean).join("<p>Or:</p>");
}

export function renderSchema(schema: JsonSchema): string {
  return renderFields(schema) || `<p class="type">${typeOf(schema)}</p>`;
}
