import { type DestinationStream, destination, pino } from "pino";
import { SECOND } from "../../core/clock.js";
import type { Settings } from "../../core/settings.js";
import { type RunningServer, startServer } from "../../server.js";
import { announceServer } from "../local-server.js";
import { welcome } from "./welcome.js";

const SHUTDOWN_GRACE = 20 * SECOND;
const LOG_FLUSH_MS = 100;
/** Each waiting line is dozens of small strings, which every garbage collection would copy. */
const LOG_FLUSH_LINES = 32;
const MAX_UNWRITTEN_LOG_BYTES = 16 * 1024 * 1024;

async function logStream(): Promise<DestinationStream> {
  if (process.stdout.isTTY)
    return (await import("pino-pretty")).default({ ignore: "pid,hostname", singleLine: true });
  const stream = destination({ sync: false, maxLength: MAX_UNWRITTEN_LOG_BYTES });
  // A full disk or a closed pipe costs log lines, not the server.
  stream.on("error", () => {});
  // The stream's own buffering measures all that it holds at each line, which showed in profiles.
  const lines: string[] = [];
  const flush = (): boolean => stream.write(lines.splice(0).join(""));
  let timer: NodeJS.Timeout | undefined;
  return {
    write(line) {
      if (lines.push(line) === 1) timer = setTimeout(flush, LOG_FLUSH_MS);
      if (lines.length < LOG_FLUSH_LINES) return;
      clearTimeout(timer);
      flush();
    },
  };
}

function explain(error: NodeJS.ErrnoException & { port?: number }, { host, metricsPort }: Settings): Error {
  if (error.code !== "EADDRINUSE") return error;
  const flag = error.port === metricsPort ? "--metrics-port" : "--port";
  return new Error(
    `Something else is listening on ${host}:${error.port}. Stop it, or choose another port with ${flag}.`,
  );
}

export async function serveUntilStopped(settings: Settings, level: string): Promise<void> {
  const log = pino({ level, base: undefined }, await logStream());
  const stopRequested = new Promise((resolve) => process.on("SIGINT", resolve).on("SIGTERM", resolve));
  const server: RunningServer = await startServer(settings, log).catch((error) =>
    Promise.reject(explain(error, settings)),
  );
  let withdraw = (): void => {};
  try {
    // A certificate is for the public name, not for the address that the server listens on.
    const url = settings.tls ? server.app.settings.publicUrl : server.url;
    withdraw = announceServer(settings.dataDir, url, server.app.nodeId);
    await welcome(server);
    await stopRequested;
  } finally {
    // Whatever was acknowledged is on disk, so a client that never finishes need not be waited for.
    setTimeout(() => process.exit(), SHUTDOWN_GRACE).unref();
    await server.close();
    withdraw();
  }
}
