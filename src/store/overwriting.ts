import type { Writer } from "./engine.js";

/**
 * Runs deletes whose data must not linger in the file. SQLite otherwise only marks pages as free, and
 * zeroing them costs too much to do for every write. PostgreSQL leaves this to its vacuum.
 */
export async function overwriting<Result>(writer: Writer, erase: () => Promise<Result>): Promise<Result> {
  if (writer.dialect.name !== "sqlite") return erase();
  await writer.execute("pragma secure_delete = on");
  try {
    return await erase();
  } finally {
    await writer.execute("pragma secure_delete = off");
  }
}
