import { DEFAULT_LEASE_SECONDS } from "../store/engine.js";
import type { StoreLocation } from "../store/open-store.js";

export interface Settings extends StoreLocation {
  host: string;
  port: number;
  /** Where clients reach the server. Links and avatar URLs start with it. Defaults to the listening address. */
  publicUrl: string;
  /** Addresses or ranges of the proxies whose `X-Forwarded-*` headers are believed. */
  trustedProxies: string[];
  corsOrigins: string[];
  tls?: { cert: string; key: string } | undefined;
  /** Requests a second for each credential, with bursts of five times that. 0 is no limit. */
  rateLimit: number;
  avatars: boolean;
  /** Days until an upload's bytes are removed. 0 keeps them. */
  fileRetentionDays: number;
  /** Days until tool calls and their results are removed. 0 keeps them. */
  toolEventRetentionDays: number;
  /** Gets each new inbox item. */
  webhookUrl?: string | undefined;
  webhookSecret?: string | undefined;
  /** `/metrics` is served to the holder of this token, or to anyone on this port, or else not at all. */
  metricsToken?: string | undefined;
  metricsPort?: number | undefined;
  socketIdleSeconds: number;
  /** Seconds after a takeover during which the agent may not connect again. */
  supersedeCooldownSeconds: number;
  /** On PostgreSQL, how long the others wait for a silent node before they take it for dead. */
  leaseSeconds: number;
}

export const defaultSettings: Settings = {
  dataDir: "data",
  host: "127.0.0.1",
  port: 4000,
  publicUrl: "",
  trustedProxies: [],
  corsOrigins: [],
  rateLimit: 1000,
  avatars: true,
  fileRetentionDays: 0,
  toolEventRetentionDays: 0,
  socketIdleSeconds: 45,
  supersedeCooldownSeconds: 0,
  leaseSeconds: DEFAULT_LEASE_SECONDS,
};
