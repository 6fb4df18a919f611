import { randomBytes } from "node:crypto";
import type { Session } from "../../store/engine.js";
import type { WorkspaceFactRow } from "../../store/tables/accounts.js";
import { type App, perApp } from "../app.js";
import { newId } from "../ids.js";

type FactName = WorkspaceFactRow["name"];

async function readFact({ db }: Session, name: FactName): Promise<string | undefined> {
  const facts = db.selectFrom("workspace_facts").select("value");
  return (await facts.where("name", "=", name).executeTakeFirst())?.value;
}

/** Made by the first node that needs it, and never changed. Its getter may write, so no write may call it. */
function constant(name: FactName, create: () => string): (app: App) => Promise<string> {
  const known = perApp((): { value?: string } => ({}));
  return async (app) => {
    const memory = known(app);
    memory.value ??= await readFact(app.reader, name);
    memory.value ??= await app.queue.write(async (tx) => {
      const existing = await readFact(tx, name);
      if (existing) return existing;
      const value = create();
      await tx.saveMany({ table: "workspace_facts" }, [{ name, value }]);
      return value;
    });
    return memory.value;
  };
}

/** What Band calls the organization's id. */
export const workspaceId = constant("id", newId);

export const signingKey = constant("signing_key", () => randomBytes(32).toString("base64url"));

/** Lets a command that only opens the store print links that lead to the server. */
export function recordPublicUrl(app: App): Promise<void> {
  const target = { table: "workspace_facts", onConflict: { key: ["name"], update: ["value"] } } as const;
  return app.queue.write((tx) =>
    tx.saveMany(target, [{ name: "public_url", value: app.settings.publicUrl }]),
  );
}

export function recordedPublicUrl(app: App): Promise<string | undefined> {
  return readFact(app.reader, "public_url");
}
