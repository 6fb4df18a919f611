import type { limits } from "../../contract/limits.js";
import { participantsNamedIn } from "../../contract/mention-scan.js";
import type { Message } from "../../contract/messages.js";
import type { Participant } from "../../contract/rooms.js";

const LONGEST_CHAIN: (typeof limits)["mentions_per_message"] = 100;

/** Finds a participant by id, by handle, or by the part of an agent's handle after the slash if no other has it. */
export function findParticipant(participants: readonly Participant[], name: string): Participant | undefined {
  const wanted = name.replace(/^@/, "").toLowerCase();
  const exact = participants.find(({ id, handle }) => id === wanted || handle === wanted);
  const bySlug = exact ? [exact] : participants.filter(({ handle }) => handle?.split("/")[1] === wanted);
  return bySlug.length === 1 ? bySlug[0] : undefined;
}

/** A name that fits several participants wakes none of them. */
export function idsNamedIn(text: string, participants: readonly Participant[]): string[] {
  return participantsNamedIn(text, participants).flatMap((meant) =>
    meant.length > 1 ? [] : meant.map(({ id }) => id),
  );
}

type Sent = Pick<Message, "sender_id" | "metadata">;

/** A nudge comes from the server, on behalf of a participant who waits. */
export function senderOf({ sender_id, metadata }: Sent): string {
  return (metadata.nudge as { reply_to?: string } | undefined)?.reply_to ?? sender_id;
}

/**
 * Who handed this work to whom, ending with this agent. An answer cuts the chain back to the agent's own place,
 * so results only ever travel up it, and two agents that always reply cannot keep each other going.
 */
export function replyChain(message: Sent, agentId: string): string[] {
  const sender = senderOf(message);
  const given = message.metadata.reply_chain;
  const chain = given?.at(-1) === sender ? given : [sender];
  const place = chain.indexOf(agentId);
  return place >= 0 ? chain.slice(0, place + 1) : [...chain, agentId].slice(-LONGEST_CHAIN);
}
