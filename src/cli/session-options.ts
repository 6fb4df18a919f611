import type { Command } from "commander";
import { setting } from "./options.js";

export interface SessionOptions {
  url?: string | undefined;
  apiKey?: string | undefined;
  data?: string | undefined;
}

/** Adds the flags that `findSession` reads. */
export function withSessionOptions(command: Command): Command {
  return command
    .optionsGroup("Connection:")
    .addOption(setting("--url <url>", "the server"))
    .addOption(setting("--api-key <key>", "your key; other users of this machine can see a flag"))
    .addOption(setting("--data <dir>", "the data folder of a server on this machine"))
    .optionsGroup("Options:");
}
