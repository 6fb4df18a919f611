/** Finds the entry whose `method` and `path` template fit a request. A fixed segment beats a parameter. */
export function routeMatcher(entries) {
  const patterns = entries
    .map((entry) => ({ entry, pattern: new RegExp(`^${entry.path.replace(/\{\w+\}/g, "[^/]+")}$`) }))
    .sort((a, b) => a.entry.path.split("{").length - b.entry.path.split("{").length);
  return (method, path) =>
    patterns.find(({ entry, pattern }) => entry.method === method && pattern.test(path))?.entry;
}
