/** In epoch milliseconds. */
export interface Stretch {
  from: number;
  to: number;
}

export const lengthOf = ({ from, to }: Stretch): number => to - from;
export const totalOf = (stretches: Stretch[]): number =>
  stretches.reduce((sum, each) => sum + lengthOf(each), 0);

/** The same time as stretches that do not overlap, oldest first. Each keeps the fields of its earliest part. */
export function merged<Each extends Stretch>(stretches: Each[]): Each[] {
  const result: Each[] = [];
  for (const stretch of stretches.toSorted((a, b) => a.from - b.from)) {
    const last = result.at(-1);
    if (last && stretch.from <= last.to) last.to = Math.max(last.to, stretch.to);
    else result.push({ ...stretch });
  }
  return result;
}

/** What is left of a stretch without `others`, which must be merged. */
export function without<Each extends Stretch>(stretch: Each, others: Stretch[]): Each[] {
  const left: Each[] = [];
  let { from } = stretch;
  for (const other of others) {
    if (other.to <= from || other.from >= stretch.to) continue;
    if (other.from > from) left.push({ ...stretch, from, to: other.from });
    from = other.to;
  }
  return from < stretch.to ? [...left, { ...stretch, from }] : left;
}
