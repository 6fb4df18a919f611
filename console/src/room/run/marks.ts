import type { Message } from "bandstand/client";
import { formatMoment } from "../../ui/format";
import { describeSpan, excerptOf } from "./describe";
import type { Handoff, Lane, Run, Span } from "./lanes";

/** One thing in the picture that leads to a message. */
export type Mark = { key: string; at: number; message: Message } & (
  | { lane: Lane; span: Span }
  | { handoff: Handoff }
);

/** In the order in which they are painted. A key outlasts the run's growth, so that a mark keeps the focus. */
export function marksOf({ lanes, handoffs }: Run): Mark[] {
  const bars = lanes.flatMap((lane) =>
    (["waits", "turns", "silences"] as const).flatMap((group) =>
      lane[group].map((span, index) => ({
        key: `${lane.actor.id} ${group} ${index}`,
        at: span.from,
        message: span.message,
        lane,
        span,
      })),
    ),
  );
  return [
    ...bars,
    ...handoffs.map((handoff) => ({
      key: handoff.message.id,
      at: handoff.at,
      message: handoff.message,
      handoff,
    })),
  ];
}

/** A message comes before the wait that it begins. */
export function inTimeOrder(marks: Mark[]): Mark[] {
  return marks.toSorted((a, b) => a.at - b.at || Number("span" in a) - Number("span" in b));
}

export function describeMark(mark: Mark): string {
  const deed = "span" in mark ? `${describeSpan(mark.lane, mark.span)}, from ` : "";
  return `${deed}${formatMoment(mark.at)} · ${excerptOf(mark.message).trimEnd()}`;
}
