/** `crypto.randomUUID` is missing on plain HTTP, which is how a server on the local network is often reached. */
export function randomKey(): string {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}
