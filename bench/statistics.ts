export function sum(values: number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

/** Interpolates between the two nearest values; NaN when there are none. */
export function percentile(values: number[], percent: number): number {
  const sorted = Float64Array.from(values).sort();
  const position = ((sorted.length - 1) * percent) / 100;
  const below = sorted[Math.floor(position)] ?? Number.NaN;
  const above = sorted[Math.ceil(position)] ?? Number.NaN;
  return below + (above - below) * (position % 1);
}

export function median(values: number[]): number {
  return percentile(values, 50);
}

/** The distance from lowest to highest, as a percentage of the median. */
export function spreadPercent(values: number[]): number {
  if (values.length < 2) return Number.NaN;
  return ((Math.max(...values) - Math.min(...values)) * 100) / Math.abs(median(values));
}
