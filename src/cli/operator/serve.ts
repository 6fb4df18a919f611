import { readFileSync } from "node:fs";
import { createSecureContext } from "node:tls";
import type { Command } from "commander";
import { defaultSettings, type Settings } from "../../core/settings.js";
import { anyNumber, baseUrl, commaList, httpUrl, origins, setting, wholeNumber } from "../options.js";
import { type StorageOptions, storeLocation, withStorageOptions } from "./storage-options.js";

type ServeOptions = StorageOptions &
  Omit<Settings, "dataDir" | "tls" | "avatars"> & {
    tlsCert?: string;
    tlsKey?: string;
    avatars: string;
    logLevel: string;
  };

function readTls(certFile: string, keyFile: string): Settings["tls"] {
  const tls = { cert: readFileSync(certFile, "utf8"), key: readFileSync(keyFile, "utf8") };
  try {
    createSecureContext(tls);
  } catch (error) {
    const cause = (error as Error).message;
    throw new Error(
      `--tls-cert must be a PEM certificate, and --tls-key its unencrypted PEM key (${cause}).`,
    );
  }
  return tls;
}

function settingsFrom({ tlsCert, tlsKey, avatars, ...options }: ServeOptions): Settings {
  if (!tlsCert !== !tlsKey) throw new Error("--tls-cert and --tls-key go together.");
  return {
    ...defaultSettings,
    ...options,
    ...storeLocation(options),
    host: options.host || defaultSettings.host,
    avatars: avatars === "on",
    tls: tlsCert && tlsKey ? readTls(tlsCert, tlsKey) : undefined,
  };
}

export function addServeCommand(program: Command): void {
  const defaults = defaultSettings;
  const days = anyNumber(0, 36_500);
  const serve = program
    .command("serve")
    .description("Run the server")
    .addOption(
      setting("--port <number>", "0 takes a free port")
        .default(defaults.port)
        .argParser(wholeNumber(0, 65_535)),
    )
    .addOption(setting("--host <address>", "the address to listen on").default(defaults.host));
  withStorageOptions(serve)
    .addOption(setting("--public-url <url>", "where clients reach the server").argParser(baseUrl))
    .addOption(
      setting("--trusted-proxies <list>", "addresses or ranges whose X-Forwarded-* headers count").argParser(
        commaList,
      ),
    )
    .addOption(setting("--cors-origins <list>", "origins whose pages may call the API").argParser(origins))
    .addOption(setting("--tls-cert <file>", "serve HTTPS and WSS with this PEM certificate"))
    .addOption(setting("--tls-key <file>", "the certificate's PEM key"))
    .addOption(
      setting("--rate-limit <number>", "requests a second for each key; 0 is no limit")
        .default(defaults.rateLimit)
        .argParser(anyNumber(0, 1e9)),
    )
    .addOption(
      setting("--avatars <switch>", "generated avatars for agents").choices(["on", "off"]).default("on"),
    )
    .addOption(setting("--file-retention-days <days>", "remove uploads after this long").argParser(days))
    .addOption(
      setting(
        "--tool-event-retention-days <days>",
        "remove tool calls and results after this long",
      ).argParser(days),
    )
    .addOption(setting("--webhook-url <url>", "post each new inbox item here").argParser(httpUrl))
    .addOption(setting("--webhook-secret <secret>", "sign webhook requests with this"))
    .addOption(setting("--metrics-token <token>", "serve /metrics to callers with this bearer token"))
    .addOption(
      setting("--metrics-port <number>", "serve /metrics on this port, with no token").argParser(
        wholeNumber(1, 65_535),
      ),
    )
    .addOption(
      setting("--socket-idle-seconds <seconds>", "close a socket that is silent for this long")
        .default(defaults.socketIdleSeconds)
        .argParser(anyNumber(0.1, 86_400)),
    )
    .addOption(
      setting(
        "--supersede-cooldown-seconds <seconds>",
        "refuse an agent's next takeover for this long",
      ).argParser(anyNumber(0, 3600)),
    )
    .addOption(
      setting("--lease-seconds <seconds>", "on PostgreSQL, take a node for dead after this much silence")
        .default(defaults.leaseSeconds)
        .argParser(anyNumber(1, 3600)),
    )
    .addOption(
      setting("--log-level <level>", "the least that is logged")
        .choices(["info", "warn", "error", "silent"])
        .default("info"),
    )
    .addHelpText(
      "after",
      "\nExamples:\n  bandstand serve --data /var/lib/bandstand\n  bandstand serve --database-url postgres://localhost/bandstand",
    )
    .action(async (options: ServeOptions) => {
      const settings = settingsFrom(options);
      await (await import("./serve-process.js")).serveUntilStopped(settings, options.logLevel);
    });
}
