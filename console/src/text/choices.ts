import type { HistoryRow } from "bandstand/client";

const MOST_CHOICES = 12;

/** The answers that a question offers. Its metadata is whatever its sender put there. */
export function choicesOf({ metadata: { choices } }: HistoryRow): string[] {
  const given = Array.isArray(choices) ? choices : [];
  return [...new Set(given.filter((choice) => typeof choice === "string" && choice.trim()))].slice(
    0,
    MOST_CHOICES,
  );
}
