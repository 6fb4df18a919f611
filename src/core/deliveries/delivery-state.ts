import { limits } from "../../contract/limits.js";
import type { DeliveryRow, MessageRow } from "../../store/tables/rooms.js";
import { MINUTE, SECOND } from "../clock.js";
import { invalid } from "../errors.js";
import { clip } from "../text.js";

/** Its number follows from its place in the list, and its status from what is set. */
export interface StoredAttempt {
  started_at: number;
  completed_at?: number;
  error?: string;
}

/** The `due_at` of a delivery that keeps its place in line. */
export const IN_PLACE = 0;

const FIRST_BACKOFF = 5 * SECOND;
const LONGEST_BACKOFF = 15 * MINUTE;
const OFFERS_BEFORE_PARKING = 10;
const SPIN_OFFERS = 20;
const SPIN_WINDOW = 5 * SECOND;

const backoff = (step: number): number => Math.min(FIRST_BACKOFF * 2 ** (step - 1), LONGEST_BACKOFF);

export function attemptsOf(delivery: DeliveryRow): StoredAttempt[] {
  return JSON.parse(delivery.attempts);
}

export function newDelivery(message: MessageRow, agentId: string, held: boolean, now: number): DeliveryRow {
  return {
    message_id: message.id,
    agent_id: agentId,
    room_id: message.room_id,
    seq: message.seq,
    status: "pending",
    due_at: held ? null : IN_PLACE,
    withheld: held ? "held" : null,
    offers: 0,
    spins: 0,
    spin_started_at: 0,
    attempt_count: 0,
    attempts: "[]",
    delivered_at: null,
    changed_at: now,
  };
}

function moveTo(
  delivery: DeliveryRow,
  status: DeliveryRow["status"],
  dueAt: number | null,
  now: number,
): void {
  delivery.status = status;
  delivery.due_at = dueAt;
  delivery.withheld = null;
  delivery.spins = 0;
  delivery.changed_at = now;
}

export function markReached(delivery: DeliveryRow, now: number): void {
  moveTo(delivery, "delivered", IN_PLACE, now);
  delivery.delivered_at = now;
}

/** Always allowed, whatever the state: an explicit claim outranks back-off, parking and holds. */
export function openAttempt(delivery: DeliveryRow, now: number): void {
  moveTo(delivery, "processing", IN_PLACE, now);
  delivery.delivered_at ??= now;
  delivery.attempt_count += 1;
  delivery.attempts = JSON.stringify(
    [...attemptsOf(delivery), { started_at: now }].slice(-limits.attempts_kept),
  );
}

/** Closes the open attempt; with an `error`, as a failure. */
export function closeAttempt(delivery: DeliveryRow, error: string | undefined, now: number): void {
  const attempts = attemptsOf(delivery);
  const open = attempts.at(-1);
  // Band's Python SDK recognises this case by the pointer.
  if (!open || open.completed_at !== undefined) {
    throw invalid("/processing_attempt", "is not open. Call /processing first.");
  }
  open.completed_at = now;
  open.error = error && clip(error, limits.attempt_error_characters);
  delivery.attempts = JSON.stringify(attempts);
  // A person took it out of the queue during the turn, and a late failure must not put it back.
  if (delivery.withheld === "skipped" && error !== undefined) return;
  if (error === undefined) {
    moveTo(delivery, "processed", null, now);
  } else {
    moveTo(delivery, "failed", IN_PLACE, now);
    if (delivery.offers > 0) backOffFailed(delivery, now);
  }
}

function backOffFailed(delivery: DeliveryRow, now: number): void {
  const parked = delivery.offers >= OFFERS_BEFORE_PARKING;
  delivery.due_at = parked ? null : now + backoff(delivery.offers);
  delivery.withheld = parked ? "parked" : null;
}

/** Whether handing this delivery to its agent must be counted. */
export function countsOffers({ status }: Pick<DeliveryRow, "status">): boolean {
  return status === "failed" || status === "processing";
}

/** Counts offers, not attempts, because SDKs ask for a message again without trying it again. */
export function recordOffer(delivery: DeliveryRow, now: number): void {
  if (delivery.status === "failed") {
    delivery.offers += 1;
    backOffFailed(delivery, now);
  } else if (delivery.status === "processing") {
    if (
      delivery.spins === 0 ||
      (delivery.spins < SPIN_OFFERS && now - delivery.spin_started_at > SPIN_WINDOW)
    ) {
      delivery.spins = 0;
      delivery.spin_started_at = now;
    }
    delivery.spins += 1;
    if (delivery.spins >= SPIN_OFFERS) delivery.due_at = now + backoff(delivery.spins - SPIN_OFFERS + 1);
  }
}

/** Agents see it as processed, which is the only state that Band's SDKs leave alone. */
export function skip(delivery: DeliveryRow, now: number): void {
  moveTo(delivery, "processed", null, now);
  delivery.withheld = "skipped";
}

export function release(delivery: DeliveryRow, now: number): void {
  moveTo(delivery, "pending", IN_PLACE, now);
}
