import type { ReactElement } from "react";
import { DAY, formatClock, formatDate, formatDuration, MINUTE } from "../../ui/format";
import type { Handoff, Lane, Span } from "./lanes";
import { lengthOf } from "./stretches";
import { CUT_WIDTH, type TimeScale } from "./time-scale";

export const AXIS_HEIGHT = 30;
export const LANE_HEIGHT = 48;
const BAR_HEIGHT = 18;
const ARROW = 4;

const withSeconds = new Intl.DateTimeFormat(undefined, { timeStyle: "medium" });
const middleOf = (index: number): number => AXIS_HEIGHT + (index + 0.5) * LANE_HEIGHT;

export function Axis({
  scale: { x, ticks, tickStep, cuts },
  height,
}: {
  scale: TimeScale;
  height: number;
}): ReactElement {
  const format = tickStep < MINUTE ? withSeconds.format : tickStep < DAY ? formatClock : formatDate;
  return (
    <>
      {ticks.map((time) => (
        <g key={time} className="tick" transform={`translate(${x(time)})`}>
          <line y1={8} y2={height} />
          <text x={5} y={19}>
            {format(time)}
          </text>
        </g>
      ))}
      {cuts.map((cut) => (
        <g key={cut.from} className="cut" transform={`translate(${x(cut.from)})`}>
          <rect width={CUT_WIDTH} height={height} />
          <path d={`M0 0V${height}M${CUT_WIDTH} 0V${height}`} />
          <text x={CUT_WIDTH / 2} y={19}>
            {formatDuration(lengthOf(cut))}
          </text>
        </g>
      ))}
    </>
  );
}

interface Placed {
  lanes: Lane[];
  x: TimeScale["x"];
}

export function Bar({ lane, span, lanes, x }: Placed & { lane: Lane; span: Span }): ReactElement {
  const height = span.kind === "wait" ? 4 : BAR_HEIGHT;
  return (
    <rect
      className="bar"
      data-kind={span.kind}
      x={x(span.from)}
      y={middleOf(lanes.indexOf(lane)) - height / 2}
      width={Math.max(3, x(span.to) - x(span.from))}
      height={height}
      rx={3}
    />
  );
}

export function Arrows({
  handoff: { at, message, from, to },
  lanes,
  x,
}: Placed & { handoff: Handoff }): ReactElement {
  const middleFor = (id: string): number => middleOf(lanes.findIndex(({ actor }) => actor.id === id));
  const start = middleFor(from);
  const arrows = to.map(middleFor).map((middle) => {
    const way = Math.sign(middle - start);
    return `M0 ${start}V${middle - way * (BAR_HEIGHT / 2 + 1)}m${-ARROW} ${-way * ARROW}l${ARROW} ${way * ARROW}l${ARROW} ${-way * ARROW}`;
  });
  return (
    <g className="handoff" data-from={message.sender_type} transform={`translate(${x(at)})`}>
      <path d={arrows.join("")} />
      <circle cy={start} r={3.5} />
    </g>
  );
}
