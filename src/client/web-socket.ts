/** What the `ws` package and a browser's WebSocket have in common. */
export interface Wire {
  onopen: (() => void) | null;
  onmessage: ((event: { data: string }) => void) | null;
  onclose: ((event: { code: number; reason: string }) => void) | null;
  onerror: (() => void) | null;
  send(text: string): void;
  close(code?: number): void;
  /** Only in Node: drops the connection without waiting for a peer that may be gone. */
  terminate?(): void;
}

interface Platform {
  process?: { versions?: { node?: string } };
  WebSocket: new (url: string) => Wire;
}

/** Resolves to a way to open sockets. The key goes in a header, except in browsers, which cannot set one. */
export async function wireOpener(url: string, apiKey: string | undefined): Promise<() => Wire> {
  const platform = globalThis as unknown as Platform;
  if (!platform.process?.versions?.node)
    return () => new platform.WebSocket(apiKey ? `${url}&api_key=${encodeURIComponent(apiKey)}` : url);
  const { WebSocket } = await import("ws");
  return () => new WebSocket(url, { headers: apiKey ? { "x-api-key": apiKey } : {} }) as unknown as Wire;
}
