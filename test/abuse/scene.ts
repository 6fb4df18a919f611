import { onTestFinished } from "vitest";
import { silentLog } from "../../src/core/app.js";
import { addUser } from "../../src/core/identity/users.js";
import { defaultSettings } from "../../src/core/settings.js";
import { startServer } from "../../src/server.js";
import { ManualClock } from "../../src/testing/index.js";
import { Actor } from "../support/actor.js";
import { temporaryStorage } from "../support/storage.js";

/** A server whose insides a test can hold up, until `proceed` is called or the test ends. */
export async function serverToHoldUp(more = {}) {
  const settings = { ...defaultSettings, ...(await temporaryStorage()), port: 0, ...more };
  const server = await startServer(settings, silentLog, new ManualClock());
  let proceed: () => void;
  const heldUp = new Promise((resolve) => {
    proceed = resolve;
  });
  onTestFinished(() => {
    proceed();
    return server.close();
  });
  const user = await addUser(server.app, { handle: "alice" });
  return { ...server, alice: new Actor(server, { ...user, apiKey: user.api_key }), heldUp, proceed };
}
