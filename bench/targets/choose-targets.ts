import type { Cores } from "../system/cores.js";
import { bandstand } from "./bandstand.js";
import { bandstandPostgresTarget } from "./bandstand-postgres.js";
import { natsTarget } from "./nats.js";
import { installPeers } from "./peer-setup.js";
import { socketio } from "./socketio.js";
import type { Target } from "./target.js";

export const TARGET_NAMES = ["bandstand", "bandstand-postgres", "socketio", "nats"] as const;
export type TargetName = (typeof TARGET_NAMES)[number];

interface Choice {
  targets?: TargetName[];
  databaseUrl?: string;
}

export async function chooseTargets(choice: Choice, cores: Cores | undefined): Promise<Target[]> {
  const { databaseUrl } = choice;
  const names = choice.targets ?? TARGET_NAMES.filter((name) => name !== "bandstand-postgres" || databaseUrl);

  async function prepare(name: TargetName): Promise<Target | undefined> {
    switch (name) {
      case "bandstand":
        return bandstand;
      case "bandstand-postgres":
        if (!databaseUrl) throw new Error("The target bandstand-postgres needs --database-url");
        return bandstandPostgresTarget(databaseUrl, cores);
      case "socketio":
        installPeers();
        return socketio;
      case "nats": {
        const nats = natsTarget();
        if (nats) installPeers();
        else console.error("Skipping nats: nats-server is not on PATH");
        return nats;
      }
    }
  }

  const targets = await Promise.all(names.map(prepare));
  return targets.filter((target) => target !== undefined);
}
