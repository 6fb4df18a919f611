// Draws a run's throughput as SVG: tsx bench/chart.ts run.json > docs/performance.svg
import { readFileSync } from "node:fs";
import { formatNumber } from "./report.js";
import type { Summary } from "./summary.js";

const [WIDTH, LABEL_WIDTH, LONGEST_BAR, ROW] = [680, 230, 370, 28];

const LABELS: Record<string, string> = {
  bandstand: "Bandstand, SQLite",
  "bandstand-postgres": "Bandstand, PostgreSQL",
  socketio: "Socket.IO, SQLite",
  nats: "NATS JetStream, not synced",
};
const TITLES: Record<string, string> = { deliveries: "Deliveries a second", cycles: "Full cycles a second" };

const { comparisons }: Summary = JSON.parse(readFileSync(process.argv[2] ?? 0, "utf8"));
const shown = comparisons.filter(({ measure }) => measure in TITLES);
const most = Math.max(
  ...shown.flatMap(({ standings }) => standings.map(({ medians }) => medians.perSecond ?? 0)),
);

const shapes: string[] = [];
let y = 0;
for (const { measure, standings } of shown) {
  y += ROW * 1.25;
  shapes.push(`<text x="16" y="${y}" font-weight="600">${TITLES[measure]}</text>`);
  for (const { target, medians } of standings) {
    const { perSecond = 0 } = medians;
    const length = Math.round((perSecond / most) * LONGEST_BAR);
    const fill = target.startsWith("bandstand") ? "#4f46e5" : "#9ca3af";
    y += ROW;
    shapes.push(
      `<text x="16" y="${y}">${LABELS[target]}</text>`,
      `<rect x="${LABEL_WIDTH}" y="${y - 14}" width="${length}" height="18" rx="2" fill="${fill}"/>`,
      `<text x="${LABEL_WIDTH + length + 8}" y="${y}">${formatNumber(perSecond, 0)}</text>`,
    );
  }
}

console.log(`<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${y + 20}" font-family="sans-serif" font-size="14" fill="#1f2937">
<title>Throughput on one core</title>
<rect width="100%" height="100%" fill="#fff"/>
${shapes.join("\n")}
</svg>`);
