import { ApiError } from "./errors.js";
import { clip } from "./text.js";

// The command line uses this file too, so it must import nothing that is slow to load.

export interface Named {
  id: string;
  name: string;
  handle?: string | null | undefined;
}

const CHOICES_LISTED = 20;
/** Far longer than any real name. Normalizing a run of accents takes quadratic time. */
export const NORMALIZED_UNITS = 2000;

export const isId = (text: string): boolean => /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i.test(text);

/** Equal for two spellings that differ only in letter case, spacing or Unicode form. */
export function foldName(name: string): string {
  return name.slice(0, NORMALIZED_UNITS).normalize("NFKC").toLowerCase().replace(/\s+/g, " ").trim();
}

/** What an agent's name becomes in its handle, before that is shortened and made unique. */
export function slugOf(name: string): string {
  const words = name
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, "-");
  return words.replace(/^-|-$/g, "") || "agent";
}

export const labelOf = ({ handle, name }: Named): string => (handle ? `@${handle}` : name);

export function listOf(labels: readonly string[]): string {
  const rest = labels.length - CHOICES_LISTED;
  return labels.slice(0, CHOICES_LISTED).join(", ") + (rest > 0 ? ` and ${rest} more` : "") || "none";
}

export function ambiguous(given: string, labels: readonly string[]): ApiError {
  return new ApiError(
    422,
    "ambiguous_name",
    `"${clip(given, 120)}" could be ${listOf(labels)}. Give one of those.`,
  );
}

/** The actor with this id or handle or, failing that, this name or last part of a handle. */
export function findActorNamed<Actor extends Named>(
  given: string,
  actors: readonly Actor[],
): Actor | undefined {
  const wanted = foldName(given).replace(/^@/, "");
  const exact = actors.find(({ id, handle }) => id === wanted || handle === wanted);
  if (exact) return exact;
  const alike = actors.filter(
    ({ name, handle }) => foldName(name) === wanted || handle?.split("/")[1] === wanted,
  );
  if (alike.length > 1) throw ambiguous(given, alike.map(labelOf));
  return alike[0];
}

/** `among` completes "is not among", as in "your agents". */
export function pickActor<Actor extends Named>(
  given: string,
  actors: readonly Actor[],
  among: string,
): Actor {
  const actor = findActorNamed(given, actors);
  if (actor) return actor;
  throw new ApiError(
    404,
    "not_found",
    `"${clip(given, 120)}" is not among ${among}: ${listOf(actors.map(labelOf))}.`,
  );
}

/** Of rooms that share a title, the one that is meant: an active room outranks archived ones. */
export function pickRoom<Room extends { id: string; status: string }>(
  title: string,
  rooms: readonly Room[],
): Room | undefined {
  const active = rooms.filter(({ status }) => status === "active");
  const candidates = active.length > 0 ? active : rooms;
  if (candidates.length > 1)
    throw ambiguous(
      title,
      candidates.map(({ id }) => id),
    );
  return candidates[0];
}
