import { DAY, HOUR, MINUTE, SECOND } from "../../ui/format";
import { lengthOf, merged, type Stretch, totalOf, without } from "./stretches";

export interface TimeScale {
  width: number;
  x(time: number): number;
  /** Long stretches in which nothing happened, each drawn `CUT_WIDTH` wide. */
  cuts: Stretch[];
  ticks: number[];
  tickStep: number;
}

export const CUT_WIDTH = 64;
const MARGIN = 16;
const TICK_SPACING = 84;
const LEAST_PIECE_WIDTH = 130;
const MOST_CUTS = 40;
const STEPS = [1, 2, 5, 10, 30]
  .map((n) => n * SECOND)
  .concat(
    [1, 2, 5, 10, 30].map((n) => n * MINUTE),
    [1, 3, 6, 12].map((n) => n * HOUR),
  );

/** A night in which nothing happened must not squeeze the work into a sliver. */
function cutsOf(whole: Stretch, eventful: Stretch[]): Stretch[] {
  const busy = merged(eventful);
  const longestKept = Math.max(MINUTE, totalOf(busy) / 4);
  const cuts = without(whole, busy).filter((gap) => lengthOf(gap) > longestKept);
  const longest = cuts.sort((a, b) => lengthOf(b) - lengthOf(a)).slice(0, MOST_CUTS);
  // The margin keeps apart two cuts with only a message between them.
  return merged(longest.map(({ from, to }) => ({ from: from + 1, to })));
}

/** Lays `whole` out over `fitWidth` pixels, times `zoom`. */
export function timeScale(whole: Stretch, eventful: Stretch[], fitWidth: number, zoom: number): TimeScale {
  const cuts = cutsOf(whole, eventful);
  const kept = without(whole, cuts);
  const fixed = cuts.length * CUT_WIDTH + 2 * MARGIN;
  const keptWidth = Math.max(fitWidth - fixed, LEAST_PIECE_WIDTH * kept.length) * zoom;
  const pixelsPerMs = keptWidth / Math.max(totalOf(kept), SECOND);

  function x(time: number): number {
    let at = MARGIN + (time - whole.from) * pixelsPerMs;
    for (const cut of cuts) {
      const passed = Math.min(Math.max(time - cut.from, 0), lengthOf(cut));
      at += (passed / lengthOf(cut)) * CUT_WIDTH - passed * pixelsPerMs;
    }
    return at;
  }

  const tickStep =
    STEPS.find((step) => step * pixelsPerMs >= TICK_SPACING) ??
    Math.ceil(TICK_SPACING / pixelsPerMs / DAY) * DAY;
  const ticks = kept.flatMap(({ from, to }) => {
    const first = Math.ceil(from / tickStep) * tickStep;
    const times = Array.from(
      { length: Math.max(0, Math.floor((to - first) / tickStep) + 1) },
      (_, index) => first + index * tickStep,
    );
    // A label stands right of its tick, and must end before the next cut's begins.
    return [from, ...times.filter((time) => x(time) - x(from) > TICK_SPACING)].filter(
      (time) => x(to) - x(time) > CUT_WIDTH,
    );
  });
  return { width: fixed + keptWidth, x, cuts, ticks, tickStep };
}
