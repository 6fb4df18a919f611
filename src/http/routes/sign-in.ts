import type { FastifyReply } from "fastify";
import type { Profile } from "../../contract/identity.js";
import type { App } from "../../core/app.js";
import {
  DEVICE_LIFETIME,
  markDevice,
  readPasswordState,
  setPassword,
  signInByPassword,
} from "../../core/identity/passwords.js";
import { endSession, SESSION_LIFETIME, type SignedIn } from "../../core/identity/sessions.js";
import { signInByLink } from "../../core/identity/sign-in-links.js";
import type { Api } from "../api.js";
import { checkOrigin, cookieHeader, readCookie } from "../cookies.js";

export function serveSignInRoutes(api: Api, app: App): void {
  async function signIn(reply: FastifyReply, prove: () => Promise<SignedIn>): Promise<{ data: Profile }> {
    const request = reply.request.raw;
    // Another site must not sign its visitor in to an account of its choosing.
    checkOrigin(app, request, { required: false });
    const { profile, secret } = await prove();
    const replaced = readCookie(app, request, "session");
    if (replaced) await endSession(app, replaced);
    const mark = await markDevice(app, profile.id);
    reply
      .header("cache-control", "no-store")
      .header("set-cookie", [
        cookieHeader(app, request, { purpose: "session", value: secret, lifetimeMs: SESSION_LIFETIME }),
        cookieHeader(app, request, { purpose: "device", value: mark, lifetimeMs: DEVICE_LIFETIME }),
      ]);
    return { data: profile };
  }

  api.on("POST /auth/link", ({ body, reply }) => signIn(reply, () => signInByLink(app, body.token)));
  api.on("POST /auth/password", ({ body, request, reply }) => {
    const deviceMark = readCookie(app, request.raw, "device");
    return signIn(reply, () => signInByPassword(app, { ...body, address: request.ip, deviceMark }));
  });
  api.on("POST /auth/sign-out", async ({ request: { raw }, reply }): Promise<undefined> => {
    const secret = readCookie(app, raw, "session");
    checkOrigin(app, raw, { required: secret !== undefined });
    if (secret) await endSession(app, secret);
    reply.header("set-cookie", cookieHeader(app, raw, { purpose: "session", value: "", lifetimeMs: 0 }));
  });
  api.on("GET /me/password", async ({ caller }) => ({ data: await readPasswordState(app, caller) }));
  api.on("PUT /me/password", async ({ caller, body }): Promise<undefined> => {
    await setPassword(app, caller, body);
  });
}
