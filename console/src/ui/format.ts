const compact = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });
const conjunction = new Intl.ListFormat("en-GB");
const clock = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });
const moment = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" });
const date = new Intl.DateTimeFormat(undefined, { dateStyle: "medium" });
const fullDate = new Intl.DateTimeFormat(undefined, { dateStyle: "full" });

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

type When = string | number;

export const formatCount = (count: number): string => compact.format(count);
export const formatList = (items: string[]): string => conjunction.format(items);
export const formatClock = (when: When): string => clock.format(new Date(when));
export const formatMoment = (when: When): string => moment.format(new Date(when));
export const formatDate = (when: When): string => date.format(new Date(when));
export const dayOf = (when: When): string => new Date(when).toDateString();

export function formatDay(when: When, now: number): string {
  if (dayOf(when) === dayOf(now)) return "Today";
  return dayOf(when) === dayOf(now - DAY) ? "Yesterday" : fullDate.format(new Date(when));
}

export function plural(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

export function sentenceCase(word: string): string {
  return word.charAt(0).toUpperCase() + word.slice(1).replaceAll("_", " ");
}

/** The two largest units, as in `3m 20s`. */
export function formatDuration(ms: number): string {
  const pair = (large: number, largeUnit: string, small: number, smallUnit: string): string => {
    const rest = Math.floor((ms % large) / small);
    return `${Math.floor(ms / large)}${largeUnit}${rest > 0 ? ` ${rest}${smallUnit}` : ""}`;
  };
  if (ms >= DAY) return pair(DAY, "d", HOUR, "h");
  if (ms >= HOUR) return pair(HOUR, "h", MINUTE, "m");
  if (ms >= MINUTE) return pair(MINUTE, "m", SECOND, "s");
  return `${Math.max(0, Math.floor(ms / SECOND))}s`;
}

export function formatAgo(when: When, now: number): string {
  const age = now - new Date(when).getTime();
  if (age < MINUTE) return "just now";
  return age < 7 * DAY ? `${formatDuration(age).split(" ")[0]} ago` : formatDate(when);
}

export function formatBytes(bytes: number): string {
  if (bytes < 1024) return plural(bytes, "byte");
  return bytes < 1024 ** 2
    ? `${Math.round(bytes / 1024)} KiB`
    : `${Number((bytes / 1024 ** 2).toFixed(1))} MiB`;
}
