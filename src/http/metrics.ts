import type { FastifyReply, FastifyRequest } from "fastify";
import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from "prom-client";
import { type App, perApp } from "../core/app.js";
import { SECOND } from "../core/clock.js";
import { countInboxItems, readBacklog } from "../core/cluster/workload.js";
import { countStalls } from "../core/supervision/census.js";
import { gatewayOf } from "../realtime/gateway.js";
import { StoreUnavailableError } from "../store/engine.js";

export const METRICS_CONTENT_TYPE = Registry.PROMETHEUS_CONTENT_TYPE;

const LATENCY_BUCKETS = [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5, 30];

/** What one node tells Prometheus. Labels come from fixed sets, and never hold an id or anyone's text. */
class Metrics {
  readonly #app: App;
  readonly #registry = new Registry();
  readonly #requests = this.#latency("http_request", "Time to answer a request", [
    "method",
    "route",
    "status",
  ]);
  readonly #ready = this.#gauge("ready", "1 while this node can use its store");
  readonly #sockets = this.#gauge("sockets", "Open sockets on this node", ["kind"]);
  readonly #waiting = this.#gauge("writes_waiting", "Writes queued for this node's next commits");
  readonly #backlog = this.#gauge("backlog_mentions", "Unfinished mentions in the workspace");
  readonly #backlogAge = this.#gauge("backlog_oldest_seconds", "Age of the oldest unfinished mention");
  readonly #inbox = this.#gauge("inbox_items", "Stalls and other things that need a person", ["kind"]);
  readonly #stalls = this.#gauge("stalls", "Open stalls in the workspace", ["cause"]);

  constructor(app: App) {
    this.#app = app;
    collectDefaultMetrics({ register: this.#registry });
    const commits = this.#latency("commit", "Time to run and commit one batch of writes");
    const writes = new Counter({
      name: "bandstand_writes_total",
      help: "Writes in this node's commits",
      registers: [this.#registry],
    });
    app.queue.onCommit = (ms, count) => {
      commits.observe(ms / SECOND);
      writes.inc(count);
    };
    const deliveries = this.#latency(
      "delivery",
      "Time from a message's timestamp to its push from this node",
    );
    app.events.listen((event) => {
      if (event.kind === "message")
        deliveries.observe(Math.max(0, app.clock.now() - event.seq / 1000) / SECOND);
    });
  }

  countRequest(request: FastifyRequest, reply: FastifyReply): void {
    const labels = {
      method: request.method,
      route: request.routeOptions.url ?? "none",
      status: reply.statusCode,
    };
    this.#requests.observe(labels, reply.elapsedTime / SECOND);
  }

  async scrape(): Promise<string> {
    const sockets = { Agent: 0, User: 0 };
    for (const { caller } of gatewayOf(this.#app).hub.connections()) sockets[caller.type] += 1;
    this.#sockets.set({ kind: "agent" }, sockets.Agent);
    this.#sockets.set({ kind: "user" }, sockets.User);
    this.#waiting.set(this.#app.queue.length);
    try {
      await this.#readWorkspace();
      this.#ready.set(1);
    } catch (error) {
      if (!(error instanceof StoreUnavailableError)) throw error;
      // The node's own figures matter most during an outage. The workspace's are unknown, not zero.
      for (const gauge of [this.#backlog, this.#backlogAge]) gauge.remove({});
      for (const gauge of [this.#inbox, this.#stalls]) gauge.reset();
      this.#ready.set(0);
    }
    return this.#registry.metrics();
  }

  async #readWorkspace(): Promise<void> {
    await this.#app.check();
    const { mentions, oldestSeconds } = await readBacklog(this.#app);
    this.#backlog.set(mentions);
    this.#backlogAge.set(oldestSeconds);
    for (const [kind, count] of Object.entries(await countInboxItems(this.#app)))
      this.#inbox.set({ kind }, count);
    for (const [cause, count] of await countStalls(this.#app)) this.#stalls.set({ cause }, count);
  }

  #gauge(name: string, help: string, labelNames: string[] = []): Gauge {
    return new Gauge({ name: `bandstand_${name}`, help, labelNames, registers: [this.#registry] });
  }

  #latency(name: string, help: string, labelNames: string[] = []): Histogram {
    return new Histogram({
      name: `bandstand_${name}_duration_seconds`,
      help,
      labelNames,
      buckets: LATENCY_BUCKETS,
      registers: [this.#registry],
    });
  }
}

/** Nothing is measured unless someone may read it. */
export const metricsOf = perApp((app) =>
  app.settings.metricsToken || app.settings.metricsPort ? new Metrics(app) : undefined,
);
