import type { AddressInfo } from "node:net";
import { allJobs } from "./core/all-jobs.js";
import { type App, type Log, openApp } from "./core/app.js";
import { type Clock, systemClock } from "./core/clock.js";
import { sweepGoneNodes } from "./core/cluster/gone-nodes.js";
import { startJobs } from "./core/jobs.js";
import { lastIssued } from "./core/rooms/sequence.js";
import type { Settings } from "./core/settings.js";
import { createHttpServer } from "./http/http-server.js";
import { createMetricsServer } from "./http/metrics-server.js";

export interface RunningServer {
  app: App;
  /** The address that it listens on, as a client on this machine would dial it. */
  url: string;
  /** Finishes the requests under way, and closes sockets so that their clients come back. */
  close(): Promise<void>;
}

function localUrl({ address, port }: AddressInfo, secure: boolean): string {
  const host = address === "0.0.0.0" || address === "::" ? "127.0.0.1" : address;
  return `${secure ? "https" : "http"}://${host.includes(":") ? `[${host}]` : host}:${port}`;
}

export async function startServer(
  settings: Settings,
  log: Log,
  clock: Clock = systemClock,
): Promise<RunningServer> {
  const app: App = await openApp({ ...settings }, clock, log, {
    onPeersGone: () =>
      sweepGoneNodes(app).catch((err) => log.warn({ err }, "The sockets of a dead node were not released")),
  });
  lastIssued(app);
  const http = createHttpServer(app);
  const metrics = settings.metricsPort ? createMetricsServer(app) : undefined;
  const stopJobs = startJobs(app, allJobs);

  async function close(): Promise<void> {
    await Promise.all([http.close(), metrics?.close(), stopJobs()]);
    await app.close();
  }

  try {
    await sweepGoneNodes(app);
    await metrics?.listen({ host: settings.host, port: settings.metricsPort });
    await http.listen({ host: settings.host, port: settings.port, backlog: 8192 });
  } catch (error) {
    await close();
    throw error;
  }
  const url = localUrl(http.server.address() as AddressInfo, Boolean(settings.tls));
  app.settings.publicUrl ||= url;
  return { app, url, close };
}
