/** `FUZZ_CASES=100000` makes a long run, and `FUZZ_SEED` another one. */
const TOTAL = Number(process.env.FUZZ_CASES ?? 3000);
export const SEED = Number(process.env.FUZZ_SEED ?? 1);

const SHARES = { requests: 0.4, tools: 0.05, frames: 0.15, parsers: 0.4 };

/** The cases for each of a target's `parts`, such as its routes. */
export const casesFor = (target, parts = 1) => Math.ceil((TOTAL * SHARES[target]) / parts);

/** The quick run keeps to SQLite, and a long one takes PostgreSQL too. No answer depends on the number of nodes. */
export const skipsStore =
  process.env.TEST_STORE !== "sqlite" && (process.env.TEST_STORE === "cluster" || !process.env.FUZZ_CASES);

export const patience = { timeout: Math.max(180_000, TOTAL * 20) };
