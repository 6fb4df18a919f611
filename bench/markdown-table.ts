export const printRow = (...cells: string[]): void => console.log(`| ${cells.join(" | ")} |`);

/** Every column but the first is aligned for numbers. */
export function printHead(caption: string, first: string, ...others: string[]): void {
  console.log(`\n${caption}\n`);
  printRow(first, ...others);
  printRow("---", ...others.map(() => "--:"));
}
