import type { ReactElement } from "react";
import { create } from "zustand";
import { formatAgo, formatDuration, formatMoment, SECOND } from "./format";

const useClock = create<number>(() => Date.now());
let skew = 0;

const tick = (): void => useClock.setState(Date.now() + skew, true);
setInterval(tick, SECOND);

/** Waits are measured against the server's times, so a wrong clock on this device must not stretch them. */
export function setServerTime(now: string): void {
  skew = Date.parse(now) - Date.now();
  tick();
}

/** Renders again only when what `read` makes of the time changes. */
export function useNow<Value>(read: (now: number) => Value): Value {
  return useClock(read);
}

export function Ago({ at }: { at: string }): ReactElement {
  return (
    <time dateTime={at} title={formatMoment(at)}>
      {useNow((now) => formatAgo(at, now))}
    </time>
  );
}

export function Elapsed({ since }: { since: string }): ReactElement {
  return (
    <time className="elapsed" dateTime={since} title={`Since ${formatMoment(since)}`}>
      {useNow((now) => formatDuration(now - Date.parse(since)))}
    </time>
  );
}
