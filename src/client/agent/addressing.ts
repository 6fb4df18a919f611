import type { limits } from "../../contract/limits.js";
import type { Message } from "../../contract/messages.js";
import type { Participant } from "../../contract/rooms.js";

const LONGEST_CHAIN: (typeof limits)["mentions_per_message"] = 100;

/** Not inside a word, which leaves email addresses alone. */
const TYPED_HANDLE = /(?<!\w)@([a-z\d][\w.-]*(?:\/[\w-]+)?)/gi;

/** Finds a participant by id, by handle, or by the part of an agent's handle after the slash if no other has it. */
export function findParticipant(participants: readonly Participant[], name: string): Participant | undefined {
  const wanted = name.replace(/^@/, "").toLowerCase();
  const exact = participants.find(({ id, handle }) => id === wanted || handle === wanted);
  const bySlug = exact ? [exact] : participants.filter(({ handle }) => handle?.split("/")[1] === wanted);
  return bySlug.length === 1 ? bySlug[0] : undefined;
}

export function participantsNamedIn(text: string, participants: readonly Participant[]): Participant[] {
  const names = new Set(Array.from(text.matchAll(TYPED_HANDLE), ([, name]) => name as string));
  return [...names].flatMap(
    (name) =>
      findParticipant(participants, name) ??
      findParticipant(participants, name.slice(0, 100).replace(/[.-]+$/, "")) ??
      [],
  );
}

/** A nudge comes from the server, on behalf of a participant who waits. */
export function senderOf({ sender_id, metadata }: Message): string {
  return (metadata.nudge as { reply_to?: string } | undefined)?.reply_to ?? sender_id;
}

/**
 * Who handed this work to whom, ending with this agent. An answer cuts the chain back to the agent's own place,
 * so results only ever travel up it, and two agents that always reply cannot keep each other going.
 */
export function replyChain(message: Message, agentId: string): string[] {
  const sender = senderOf(message);
  const given = message.metadata.reply_chain;
  const chain = given?.at(-1) === sender ? given : [sender];
  const place = chain.indexOf(agentId);
  return place >= 0 ? chain.slice(0, place + 1) : [...chain, agentId].slice(-LONGEST_CHAIN);
}
