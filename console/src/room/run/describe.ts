import type { Message } from "bandstand/client";
import { spellMentions } from "../../text/mentions";
import { formatDuration } from "../../ui/format";
import { senderName } from "../timeline/sender";
import type { Lane, Span } from "./lanes";
import { lengthOf } from "./stretches";

const EXCERPT_CHARACTERS = 140;

const DEEDS: Record<Span["kind"], [ended: string, open: string]> = {
  turn: ["worked for", "has been working for"],
  failure: ["failed after", "failed after"],
  wait: ["left a message waiting for", "has left a message waiting for"],
  stall: ["left a message waiting for", "has left a message waiting for"],
  silence: ["was silent in a turn for", "has been silent in a turn for"],
};

export function describeSpan({ actor }: Lane, span: Span): string {
  return `${actor.name} ${DEEDS[span.kind][span.isOpen ? 1 : 0]} ${formatDuration(lengthOf(span))}`;
}

export function excerptOf(message: Message): string {
  const { content, metadata } = message;
  const text = spellMentions(content.slice(0, 30 * EXCERPT_CHARACTERS), metadata.mentions ?? []);
  return `${senderName(message)}: ${text.slice(0, EXCERPT_CHARACTERS).replace(/\s+/g, " ")}`;
}
