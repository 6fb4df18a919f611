/** A Markdown code block that nothing in `content` can end. */
export function fenced(content: string): string {
  const longestRun = (content.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longestRun + 1);
  return `${fence}\n${content}\n${fence}`;
}
