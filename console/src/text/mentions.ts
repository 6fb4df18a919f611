import { MENTION_TOKEN } from "#contract/mention-scan";

export interface Named {
  id: string;
  name: string;
  handle?: string | null | undefined;
}

export function findNamed<Actor extends Named>(known: readonly Actor[], id: string): Actor | undefined {
  return known.find((actor) => actor.id === id.toLowerCase());
}

/** Stored text with each mention token written out. */
export function spellMentions(
  content: string,
  known: readonly Named[],
  as: "name" | "handle" = "name",
): string {
  return content.replace(MENTION_TOKEN, (_token, id: string) => {
    const actor = findNamed(known, id);
    return `@${actor?.[as] ?? actor?.name ?? "unknown"}`;
  });
}
