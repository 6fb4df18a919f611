import { type KeyboardEvent, type ReactElement, useLayoutEffect, useMemo, useRef, useState } from "react";
import { Link } from "wouter";
import { messagePath } from "../paths";
import { ActorAvatar } from "../people/actor-avatar";
import type { Lane, Run } from "./lanes";
import { describeMark, inTimeOrder, type Mark, marksOf } from "./marks";
import { Arrows, AXIS_HEIGHT, Axis, Bar, LANE_HEIGHT } from "./shapes";
import { merged, type Stretch, without } from "./stretches";
import { type TimeScale, timeScale } from "./time-scale";

/** With fewer pixels than this for each message, the marks of agents' handoffs would hide the turns. */
const CROWDED_BELOW = 14;

function scaleOf({ lanes, handoffs }: Run, width: number, zoom: number): TimeScale {
  const moments = handoffs.map(({ at }): Stretch => ({ from: at, to: at }));
  const all = merged([...moments, ...lanes.flatMap(({ turns, waits }) => [...turns, ...waits])]);
  const work = lanes.flatMap(({ turns, silences }) => turns.flatMap((turn) => without(turn, silences)));
  return timeScale({ from: all[0]?.from ?? 0, to: all.at(-1)?.to ?? 0 }, [...moments, ...work], width, zoom);
}

interface MarksProps {
  marks: Mark[];
  lanes: Lane[];
  x: TimeScale["x"];
  onFocused(key: string | undefined): void;
}

/** Hundreds of links share one stop of the Tab key, and the arrow keys move among them in time. */
function Marks({ marks, lanes, x, onFocused }: MarksProps): ReactElement {
  const ordered = inTimeOrder(marks);
  const [lastKey, setLastKey] = useState<string>();
  const stop = ordered.find(({ key }) => key === lastKey) ?? ordered.at(-1);

  function move(event: KeyboardEvent<Element>, from: Mark): void {
    const place = ordered.indexOf(from);
    const to = { ArrowLeft: place - 1, ArrowRight: place + 1, Home: 0, End: ordered.length - 1 }[event.key];
    // With Alt, an arrow is the browser's Back or Forward.
    if (to === undefined || event.altKey || event.metaKey) return;
    event.preventDefault();
    event.currentTarget.parentElement
      ?.querySelector<SVGElement>(`[data-mark="${ordered[to]?.key}"]`)
      ?.focus();
  }

  return (
    <g>
      {marks.map((mark) => {
        const label = describeMark(mark);
        return (
          <Link
            key={mark.key}
            data-mark={mark.key}
            href={messagePath(mark.message.chat_room_id, mark.message.id)}
            aria-label={label}
            tabIndex={mark === stop ? 0 : -1}
            onKeyDown={(event) => move(event, mark)}
            onFocus={() => [setLastKey(mark.key), onFocused(mark.key)]}
            onBlur={() => onFocused(undefined)}
          >
            <title>{label}</title>
            {"span" in mark ? (
              <Bar lane={mark.lane} span={mark.span} lanes={lanes} x={x} />
            ) : (
              <Arrows handoff={mark.handoff} lanes={lanes} x={x} />
            )}
          </Link>
        );
      })}
    </g>
  );
}

/** One lane for each participant, with time running to the right. */
export function Picture({ run, zoom }: { run: Run; zoom: number }): ReactElement {
  const viewport = useRef<HTMLElement>(null);
  /** The share of the picture that lies left of the view's right edge. */
  const rightEdge = useRef(1);
  const [width, setWidth] = useState(0);
  const { lanes, handoffs } = run;
  const marks = useMemo(() => marksOf(run), [run]);
  const [focusedKey, setFocusedKey] = useState<string>();
  const focused = marks.find(({ key }) => key === focusedKey);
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
        onScroll={({ currentTarget: { scrollLeft, clientWidth, scrollWidth } }) => {
          rightEdge.current = (scrollLeft + clientWidth) / scrollWidth;
        }}
      >
        <svg
          width={scale.width}
          height={height}
          data-crowded={scale.width / handoffs.length < CROWDED_BELOW}
          role="none"
        >
          <g aria-hidden>
            <Axis scale={scale} height={height} />
          </g>
          {lanes.map(({ actor }, index) => (
            <path
              key={actor.id}
              className="lane-edge"
              d={`M0 ${AXIS_HEIGHT + index * LANE_HEIGHT + 0.5}H${scale.width + 1}`}
            />
          ))}
          <Marks marks={marks} lanes={lanes} x={scale.x} onFocused={setFocusedKey} />
        </svg>
      </section>
      {focused && (
        <p className="picture-caption soft" aria-hidden>
          {describeMark(focused)}
        </p>
      )}
    </div>
  );
}
