import type { JWTPayload } from "jose";
import type { Token } from "../../contract/accounts.js";
import type { App } from "../app.js";
import { iso, MINUTE, SECOND } from "../clock.js";
import { type Caller, refuseToken } from "./caller.js";
import { digest } from "./credentials.js";
import { signingKey } from "./workspace.js";

const TOKEN_LIFETIME = 15 * MINUTE;

/** What a JWT is for. One made for either purpose is worthless for the other. */
type Audience = "api" | "device";

// Most servers see no JWT until well after their start, which this would slow.
const loadJose = (): Promise<typeof import("jose")> => import("jose");

const keyOf = async (app: App): Promise<Uint8Array> => Buffer.from(await signingKey(app), "base64url");

export async function signClaims(
  app: App,
  audience: Audience,
  claims: JWTPayload,
  lifetimeMs: number,
): Promise<{ jwt: string; expiresAt: number }> {
  const iat = Math.floor(app.clock.now() / SECOND);
  const exp = iat + lifetimeMs / SECOND;
  const { SignJWT } = await loadJose();
  const unsigned = new SignJWT({ ...claims, aud: audience, iat, exp });
  const jwt = await unsigned.setProtectedHeader({ alg: "HS256", typ: "JWT" }).sign(await keyOf(app));
  return { jwt, expiresAt: exp * SECOND };
}

/** Resolves to nothing for a JWT that is malformed, expired or not ours. */
export async function readClaims(app: App, audience: Audience, jwt: string): Promise<JWTPayload | undefined> {
  const { errors, jwtVerify } = await loadJose();
  const options = { audience, algorithms: ["HS256"], currentDate: new Date(app.clock.now()) };
  try {
    return (await jwtVerify(jwt, await keyOf(app), options)).payload;
  } catch (error) {
    if (error instanceof errors.JOSEError) return undefined;
    throw error;
  }
}

/** `secret` is the key or session that the caller presented. */
export async function mintToken(app: App, caller: Caller, secret: string): Promise<Token> {
  refuseToken(caller);
  const claims = { sub: caller.id, cred: digest(secret) };
  const { jwt, expiresAt } = await signClaims(app, "api", claims, TOKEN_LIFETIME);
  return {
    token: jwt,
    token_type: "Bearer",
    expires_in: TOKEN_LIFETIME / SECOND,
    expires_at: iso(expiresAt),
  };
}
