import type { Message } from "bandstand/client";
import { type ReactElement, type ReactNode, useLayoutEffect, useRef, useState } from "react";
import { Link } from "wouter";
import { DAY, formatClock, formatDate, formatDuration, formatMoment, MINUTE } from "../../ui/format";
import { messagePath } from "../paths";
import { ActorAvatar } from "../people/actor-avatar";
import { describeSpan, excerptOf } from "./describe";
import type { Handoff, Lane, Run, Span } from "./lanes";
import { lengthOf, merged, type Stretch, without } from "./stretches";
import { CUT_WIDTH, type TimeScale, timeScale } from "./time-scale";

const AXIS_HEIGHT = 30;
const LANE_HEIGHT = 48;
const BAR_HEIGHT = 18;
const ARROW = 4;
/** With fewer pixels than this for each message, the marks of agents' handoffs would hide the turns. */
const CROWDED_BELOW = 14;

const withSeconds = new Intl.DateTimeFormat(undefined, { timeStyle: "medium" });
const middleOf = (index: number): number => AXIS_HEIGHT + (index + 0.5) * LANE_HEIGHT;

function Axis({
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

/** The keyboard has the list of stalls and the timeline, rather than a stop at each of hundreds of marks. */
function Mark({
  message,
  label,
  children,
}: {
  message: Message;
  label: string;
  children: ReactNode;
}): ReactElement {
  return (
    <Link href={messagePath(message.chat_room_id, message.id)} tabIndex={-1}>
      <title>{`${label}\n${excerptOf(message)}`}</title>
      {children}
    </Link>
  );
}

function Bar({ lane, span, y, x }: { lane: Lane; span: Span; y: number; x: TimeScale["x"] }): ReactElement {
  const height = span.kind === "wait" ? 4 : BAR_HEIGHT;
  return (
    <Mark message={span.message} label={`${describeSpan(lane, span)}, from ${formatMoment(span.from)}`}>
      <rect
        className="bar"
        data-kind={span.kind}
        x={x(span.from)}
        y={y - height / 2}
        width={Math.max(3, x(span.to) - x(span.from))}
        height={height}
        rx={3}
      />
    </Mark>
  );
}

function Arrows({
  handoff: { at, message, from, to },
  lanes,
  x,
}: {
  handoff: Handoff;
  lanes: Lane[];
  x: TimeScale["x"];
}): ReactElement {
  const middleFor = (id: string): number => middleOf(lanes.findIndex(({ actor }) => actor.id === id));
  const start = middleFor(from);
  const arrows = to.map(middleFor).map((middle) => {
    const way = Math.sign(middle - start);
    return `M0 ${start}V${middle - way * (BAR_HEIGHT / 2 + 1)}m${-ARROW} ${-way * ARROW}l${ARROW} ${way * ARROW}l${ARROW} ${-way * ARROW}`;
  });
  return (
    <Mark message={message} label={formatMoment(at)}>
      <g className="handoff" data-from={message.sender_type} transform={`translate(${x(at)})`}>
        <path d={arrows.join("")} />
        <circle cy={start} r={3.5} />
      </g>
    </Mark>
  );
}

function scaleOf({ lanes, handoffs }: Run, width: number, zoom: number): TimeScale {
  const moments = handoffs.map(({ at }): Stretch => ({ from: at, to: at }));
  const all = merged([...moments, ...lanes.flatMap(({ turns, waits }) => [...turns, ...waits])]);
  const work = lanes.flatMap(({ turns, silences }) => turns.flatMap((turn) => without(turn, silences)));
  return timeScale({ from: all[0]?.from ?? 0, to: all.at(-1)?.to ?? 0 }, [...moments, ...work], width, zoom);
}

/** One lane for each participant, with time running to the right. */
export function Picture({ run, zoom }: { run: Run; zoom: number }): ReactElement {
  const viewport = useRef<HTMLElement>(null);
  /** The share of the picture that lies left of the view's right edge. */
  const rightEdge = useRef(1);
  const [width, setWidth] = useState(0);
  const { lanes, handoffs } = run;
  const scale = scaleOf(run, width, zoom);
  const height = AXIS_HEIGHT + lanes.length * LANE_HEIGHT;

  useLayoutEffect(() => {
    const element = viewport.current as HTMLElement;
    const observer = new ResizeObserver(() => setWidth(element.clientWidth - 1));
    observer.observe(element);
    return () => observer.disconnect();
  }, []);
  useLayoutEffect(() => {
    viewport.current?.scrollTo({ left: rightEdge.current * scale.width - width });
  }, [scale.width, width]);

  return (
    <div className="picture card">
      <ul>
        {lanes.map(({ actor }) => (
          <li key={actor.id} className="row">
            <ActorAvatar of={actor} size={20} />
            <span className="truncate">{actor.name}</span>
          </li>
        ))}
      </ul>
      <section
        ref={viewport}
        aria-label="The run over time"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
        tabIndex={0}
        onScroll={({ currentTarget: { scrollLeft, clientWidth, scrollWidth } }) => {
          rightEdge.current = (scrollLeft + clientWidth) / scrollWidth;
        }}
      >
        <svg
          width={scale.width}
          height={height}
          data-crowded={scale.width / handoffs.length < CROWDED_BELOW}
          aria-hidden
        >
          <Axis scale={scale} height={height} />
          {lanes.map((lane, index) => (
            <g key={lane.actor.id}>
              <path
                className="lane-edge"
                d={`M0 ${AXIS_HEIGHT + index * LANE_HEIGHT + 0.5}H${scale.width + 1}`}
              />
              {[...lane.waits, ...lane.turns, ...lane.silences].map((span, order) => (
                <Bar key={order} lane={lane} span={span} y={middleOf(index)} x={scale.x} />
              ))}
            </g>
          ))}
          {handoffs.map((handoff) => (
            <Arrows key={handoff.message.id} handoff={handoff} lanes={lanes} x={scale.x} />
          ))}
        </svg>
      </section>
    </div>
  );
}
