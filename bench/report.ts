import type { Figures, Measure } from "./measures.js";
import type { Sample } from "./rounds.js";
import { sum } from "./statistics.js";
import type { Comparison, Summary } from "./summary.js";

const COLUMNS: Record<keyof Figures, { heading: string; decimals: number; suffix?: string }> = {
  perSecond: { heading: "per s", decimals: 0 },
  p50Ms: { heading: "p50 ms", decimals: 2 },
  p99Ms: { heading: "p99 ms", decimals: 2 },
  serverMicrosPerOperation: { heading: "server µs", decimals: 0 },
  generatorMicrosPerOperation: { heading: "gen. µs", decimals: 0 },
  serverBusyPercent: { heading: "server busy", decimals: 0, suffix: "%" },
  generatorBusyPercent: { heading: "gen. busy", decimals: 0, suffix: "%" },
  generatorFloorMs: { heading: "floor ms", decimals: 1 },
  kibPerSocket: { heading: "KiB", decimals: 1 },
  mibBefore: { heading: "MiB before", decimals: 0 },
  mibAfter: { heading: "MiB after", decimals: 0 },
};

const LEGEND = [
  "spread: highest round minus lowest, over the median. ratio: to the first row. Both are of the first figure.",
  "µs: CPU time per operation, of the server side and of the load generator. busy: share of one core.",
  "floor: what the generator needs just to read one message from every socket.",
];

export function formatProgress(sample: Sample, { headline }: Measure, rounds: number): string {
  const figure = `${formatFigure(sample.figures, headline)} ${COLUMNS[headline].heading}`;
  return `Round ${sample.round}/${rounds}, ${sample.measure}, ${sample.target}: ${figure}`;
}

export function formatReport(summary: Summary): string {
  const sections = [
    describeRun(summary),
    summary.targets.map(({ name, description }) => `${name}: ${description}`),
    ...summary.comparisons.map(formatComparison),
    LEGEND,
    describeChecks(summary),
  ];
  return sections.map((lines) => lines.join("\n")).join("\n\n");
}

function describeRun({ machine, workload, profiled }: Summary): string[] {
  const { cpu, node, cores, syncMs } = machine;
  return [
    `${cpu}, Node ${node}. A disk sync after a pause takes ${formatNumber(syncMs, 2)} ms.`,
    cores
      ? `Server side on core ${cores.server}, load generator on core ${cores.generator}.`
      : "NOT pinned: that takes taskset and two cores.",
    workload.measuresShareServer
      ? "A quick run: it shows that the benchmark completes, and its figures mean nothing."
      : `Medians of ${workload.rounds} × ${workload.seconds} s, interleaved, each on a new server.`,
    ...(profiled ? ["Bandstand ran under the profiler, which slows it."] : []),
  ];
}

function formatComparison({ title, headline, standings }: Comparison): string[] {
  const measured = new Set(standings.flatMap(({ medians }) => Object.keys(medians) as (keyof Figures)[]));
  // The rate of a paced load only reflects its pauses.
  const others = [...measured].filter((key) => key !== headline && key !== "perSecond");
  const baseline = standings[0]?.medians[headline] ?? Number.NaN;
  const headings = ["", COLUMNS[headline].heading, "spread", "ratio"];
  const rows = standings.map(({ target, medians, spreadPercent }) => [
    target,
    formatFigure(medians, headline),
    formatNumber(spreadPercent, 0, "%"),
    formatNumber((medians[headline] ?? Number.NaN) / baseline, 2),
    ...others.map((key) => formatFigure(medians, key)),
  ]);
  return [title, ...align([[...headings, ...others.map((key) => COLUMNS[key].heading)], ...rows])];
}

function describeChecks({ samples, failures, comparisons }: Summary): string[] {
  const frames = formatNumber(sum(samples.map(({ framesChecked }) => framesChecked)), 0);
  const limited = comparisons.flatMap(({ measure, standings }) =>
    standings
      .filter(({ generatorMayLimit }) => generatorMayLimit)
      .map(({ target }) => `${target} ${measure}`),
  );
  const generatorVerdict =
    limited.length > 0
      ? `The generator may have limited: ${limited.join(", ")}.`
      : "The generator had CPU to spare throughout.";
  return failures.length > 0
    ? failures.map((failure) => `FAILED ${failure}`)
    : [`Every message reached every socket, once: ${frames} frames checked.`, generatorVerdict];
}

function align(rows: string[][]): string[] {
  const widthOf = (column: number): number => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  const pad = (cell: string, column: number): string =>
    column === 0 ? cell.padEnd(widthOf(column)) : cell.padStart(widthOf(column));
  return rows.map((row) => `  ${row.map(pad).join("  ")}`);
}

function formatFigure(figures: Figures, key: keyof Figures): string {
  return formatNumber(figures[key] ?? Number.NaN, COLUMNS[key].decimals, COLUMNS[key].suffix);
}

export function formatNumber(value: number, decimals: number, suffix = ""): string {
  if (!Number.isFinite(value)) return "-";
  const digits = { minimumFractionDigits: decimals, maximumFractionDigits: decimals };
  return value.toLocaleString("en-US", digits) + suffix;
}
