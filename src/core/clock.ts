export type Cancel = () => void;

/** The time that rules depend on: back-offs, expiries, stalls. Tests replace it with one they move by hand. */
export interface Clock {
  now(): number;
  /** Calls `task` once. A pending task does not keep the process alive. */
  after(ms: number, task: () => void | Promise<void>): Cancel;
}

export const systemClock: Clock = {
  now: Date.now,
  after(ms, task) {
    const timer = setTimeout(task, ms).unref();
    return () => clearTimeout(timer);
  },
};

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

const secondPrefixes = new Map<number, string>();

/** Formats epoch microseconds as ISO 8601 with six decimals, as Band does. */
export function isoFromMicros(micros: number): string {
  const fraction = micros % 1e6;
  const second = (micros - fraction) / 1e6;
  // `toISOString` is slow enough to show in a profile, and nearly all calls are for the last few seconds.
  let prefix = secondPrefixes.get(second);
  if (!prefix) {
    if (secondPrefixes.size > 64) secondPrefixes.clear();
    prefix = new Date(second * 1000).toISOString().slice(0, 20);
    secondPrefixes.set(second, prefix);
  }
  return `${prefix}${String(fraction).padStart(6, "0")}Z`;
}

/** Reads an ISO 8601 time to the microsecond. One without a zone is UTC. */
export function microsFromIso(time: string): number {
  const zoned = /(Z|[+-]\d\d:?\d\d)$/i.test(time) ? time : `${time}Z`;
  const belowMillisecond = /\.\d{3}(\d{1,3})/.exec(time)?.[1] ?? "";
  return Date.parse(zoned) * 1000 + Number(belowMillisecond.padEnd(3, "0"));
}

export function iso(ms: number): string;
export function iso(ms: number | null): string | null;
export function iso(ms: number | null): string | null {
  return ms === null ? null : isoFromMicros(ms * 1000);
}
