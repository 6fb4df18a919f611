import type { HistoryRow } from "bandstand/client";
import type { ReactNode } from "react";
import { ActionButton } from "../ui/action-button";

const MOST_CHOICES = 12;
const LONGEST_LABEL = 500;

/** The answers that a question offers. Its metadata is whatever its sender put there. */
export function choicesOf({ metadata: { choices } }: HistoryRow): string[] {
  const given = Array.isArray(choices) ? choices : [];
  return [...new Set(given.filter((choice) => typeof choice === "string" && choice.trim()))].slice(
    0,
    MOST_CHOICES,
  );
}

interface Props {
  choices: string[];
  answer(choice: string): Promise<unknown>;
}

export function OfferedAnswers({ choices, answer }: Props): ReactNode {
  return choices.map((choice) => (
    <ActionButton key={choice} className="wrapping" request={() => answer(choice)}>
      {choice.slice(0, LONGEST_LABEL)}
    </ActionButton>
  ));
}
