import { readFile } from "node:fs/promises";
import { type Document, isNode, LineCounter, parseDocument, visit } from "yaml";
import { z } from "zod";
import { boundedText, line } from "../../contract/fields.js";
import { AgentDescription, AgentName, NewAgent } from "../../contract/identity.js";
import { limits } from "../../contract/limits.js";
import { RoomSettingsChanges } from "../../contract/room-settings.js";
import { Role, Title } from "../../contract/rooms.js";
import { foldName } from "../../core/names.js";
import { clip } from "../../core/text.js";
import { decodeText, requireFileWithin, typedValue } from "../remote/input.js";
import { indented } from "../remote/output.js";

const LARGEST_FILE_BYTES = 1024 * 1024;
const PROBLEMS_LISTED = 20;

const typed = (value: unknown): unknown => (typeof value === "string" ? typedValue(value) : value);
const Switch = z.preprocess(typed, z.boolean("must be true or false").nullish());

/** A list that may be left empty, and that names nothing twice. */
function listOf<Item extends z.ZodType>(item: Item, nameOf: (item: z.output<Item>) => string) {
  const list = z.array(item, "must be a list, such as [first, second]").superRefine((items, context) => {
    const seen = new Set<string>();
    for (const [index, name] of items.map(nameOf).entries()) {
      if (seen.has(foldName(name)))
        context.addIssue({ code: "custom", path: [index], message: `repeats "${name}"` });
      seen.add(foldName(name));
    }
  });
  return list.nullish().transform((items) => items ?? []);
}

/** An entry that may also be written as its name alone. */
const named = <Shape extends z.ZodRawShape>(shape: Shape) =>
  z.preprocess((entry) => (typeof entry === "string" ? { name: entry } : entry), z.strictObject(shape));

const Agent = named({
  name: AgentName,
  description: AgentDescription.nullish(),
  tags: NewAgent.shape.tags.nullish(),
  shared: Switch,
  listed: Switch,
});

const Room = z.strictObject({
  title: Title,
  goal: boundedText(limits.task_heading_characters).trim().nullish(),
  members: listOf(
    named({ name: line(1, 200), role: z.string().toLowerCase().pipe(Role).nullish() }),
    ({ name }) => name,
  ),
  settings: z.record(z.string(), z.unknown().transform(typed)).pipe(RoomSettingsChanges).nullish(),
});

const Team = z.strictObject(
  { agents: listOf(Agent, ({ name }) => name), rooms: listOf(Room, ({ title }) => title) },
  {
    error: (issue) =>
      issue.code === "invalid_type" ? 'must have "agents:" or "rooms:" at its top' : undefined,
  },
);

export type TeamAgent = z.output<typeof Agent>;
export type TeamRoom = z.output<typeof Room>;
export type Path = readonly PropertyKey[];

export interface TeamFile extends z.output<typeof Team> {
  /** The file and the line of a value, for a message. */
  placeOf(path: Path): string;
}

function phrase(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code === "invalid_value") return `must be one of: ${issue.values.join(", ")}`;
  if (issue.code === "unrecognized_keys") {
    const known = Object.keys((issue.inst as z.ZodObject).shape).join(", ");
    return `has no field "${issue.keys[0]}". Its fields are: ${known}`;
  }
  if (issue.code !== "invalid_type") return undefined;
  const kinds: Record<string, string> = {
    string: "text",
    array: "a list",
    object: "a set of fields",
    record: "a set of fields",
    boolean: "true or false",
  };
  return issue.input == null ? "is missing" : `must be ${kinds[issue.expected] ?? "a whole number"}`;
}

function offsetOf(document: Document, path: Path): number {
  const node = document.getIn(path, true);
  if (isNode(node) && node.range) return node.range[0];
  return path.length === 0 ? 0 : offsetOf(document, path.slice(0, -1));
}

export function refuse(problems: string[]): never {
  const rest = problems.length - PROBLEMS_LISTED;
  throw new Error(
    [
      ...problems.slice(0, PROBLEMS_LISTED),
      ...(rest > 0 ? [`and ${rest} more`] : []),
      "Nothing was changed.",
    ].join("\n"),
  );
}

/** A missing anchor, a bad merge and too many aliases show only now, and with no position. */
function valueIn(document: Document, file: string): unknown {
  try {
    return document.toJS();
  } catch (error) {
    return refuse([`${file}: ${(error as Error).message}.`]);
  }
}

export async function readTeamFile(file: string): Promise<TeamFile> {
  await requireFileWithin(file, LARGEST_FILE_BYTES);
  const lineCounter = new LineCounter();
  // Text copied from a page comes with no-break spaces, which YAML does not take for spaces.
  const text = decodeText(await readFile(file), file)
    .replace(/\r\n?/g, "\n")
    .replaceAll("\u00a0", " ");
  const document = parseDocument(text, { lineCounter, merge: true, prettyErrors: false, logLevel: "error" });
  const placeAt = (offset: number): string => `${file}:${lineCounter.linePos(offset).line}`;
  const [fault] = [...document.errors, ...document.warnings];
  if (fault) {
    const advice = text[fault.pos[0]] === "@" ? ". Leave out the @, or put the handle in quotes" : "";
    const message =
      fault.code === "MULTIPLE_DOCS" ? 'A second document starts here. Remove the "---"' : fault.message;
    const faultyLine = text.split("\n")[lineCounter.linePos(fault.pos[0]).line - 1] ?? "";
    refuse([`${placeAt(fault.pos[0])}: ${message}${advice}.`, indented(clip(faultyLine, 100))]);
  }
  // A title such as 1.10 or a name such as 007 stays as it is written.
  visit(document, {
    Scalar(_, node) {
      if (["number", "boolean"].includes(typeof node.value)) node.value = node.source;
    },
  });

  const placeOf = (path: Path): string => placeAt(offsetOf(document, path));
  const { data, error } = Team.safeParse(valueIn(document, file), { error: phrase });
  if (data) return { ...data, placeOf };
  return refuse(
    error.issues.map((issue) => {
      const at = issue.code === "unrecognized_keys" ? [...issue.path, issue.keys[0] as string] : issue.path;
      return `${placeOf(at)}: ${z.core.toDotPath(issue.path) || "The file"} ${issue.message}.`;
    }),
  );
}
