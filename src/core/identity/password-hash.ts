import { randomBytes, type ScryptOptions, scrypt, timingSafeEqual } from "node:crypto";
import { promisify } from "node:util";
import pLimit from "p-limit";

const scryptAsync = promisify<string, string, number, ScryptOptions, Buffer>(scrypt);

/** 32 MiB a hash. Each hash records its cost, so this can rise later. */
const COST = { N: 2 ** 15, r: 8, p: 3 };
const HASH_BYTES = 32;

/** Half of Node's thread pool, which also reads files, resolves the database's name and verifies tokens. */
const twoAtATime = pLimit(2);

function derive(password: string, salt: string, cost: typeof COST): Promise<Buffer> {
  // Keyboards differ in how they compose the same accented letter.
  return twoAtATime(scryptAsync, password.normalize("NFKC"), salt, HASH_BYTES, {
    ...cost,
    maxmem: 256 * cost.N * cost.r,
  });
}

function encode(salt: string, hash: Buffer): string {
  return ["scrypt", COST.N, COST.r, COST.p, salt, hash.toString("base64url")].join("$");
}

export async function hashPassword(password: string): Promise<string> {
  const salt = randomBytes(16).toString("base64url");
  return encode(salt, await derive(password, salt, COST));
}

const DECOY = encode("decoy", randomBytes(HASH_BYTES));

/** Takes as long without a stored hash, so that timing does not tell who has an account. */
export async function passwordMatches(password: string, stored: string | null | undefined): Promise<boolean> {
  const [, N, r, p, salt = "", hash = ""] = (stored ?? DECOY).split("$");
  const derived = await derive(password, salt, { N: Number(N), r: Number(r), p: Number(p) });
  return timingSafeEqual(derived, Buffer.from(hash, "base64url"));
}
