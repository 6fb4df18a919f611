import { createHash } from "node:crypto";
import { once } from "node:events";
import { request } from "node:http";
import { json } from "node:stream/consumers";
import { sql } from "kysely";
import { onTestFinished } from "vitest";
import { openStore } from "../../src/store/open-store.js";
import { roomWithAgent } from "../support/workspace.js";

export const sha256 = (bytes) => createHash("sha256").update(bytes).digest("hex");

export function filesOf(actor, room) {
  const path = `${actor.root}/chats/${room}/files`;
  const tryUpload = (bytes, headers = {}) =>
    actor.put(path, bytes, { "x-file-name": "file.bin", ...headers });
  return {
    tryUpload,
    upload: (bytes, name = "file.bin") => actor.must("PUT", path, bytes, { "x-file-name": name }),
    download: ({ id }, headers?) => actor.get(`${path}/${id}`, headers),
    thumbnail: ({ id }) => actor.get(`${path}/${id}/thumbnail`),
    attach: ({ id }) =>
      actor.post(`${actor.root}/chats/${room}/notes`, { message: { content: "Here", attachment_ids: [id] } }),

    /** A request whose body the test writes, or whose reply it reads, at its own pace. */
    open(method, rest = "", headers = {}) {
      const outgoing = request(`${actor.server.url}/api/v1${path}${rest}`, {
        method,
        agent: false,
        headers: {
          "x-api-key": actor.apiKey,
          "x-file-name": "slow.bin",
          connection: "keep-alive",
          ...headers,
        },
      });
      outgoing.on("error", () => {}).flushHeaders();
      onTestFinished(() => void outgoing.destroy());
      const response = new Promise((resolve) => outgoing.once("response", resolve));
      return {
        outgoing,
        response,
        send: async (bytes) => outgoing.write(bytes) || (await once(outgoing, "drain")),
        async reply() {
          const incoming = await response;
          return { status: incoming.statusCode, ...(await json(incoming)) };
        },
      };
    },
  };
}

/** The usual scene, and a way to count the rows that files leave in the store. */
export async function roomWithFiles(settings = {}) {
  const scene = await roomWithAgent(settings);
  async function stored() {
    const store = await openStore(scene.workspace.storage, () => {});
    const { rows } = await sql`select (select count(*) from files) as files,
      (select count(*) from file_chunks) as chunks, (select count(*) from file_reviews) as reviews`.execute(
      store.reader.db,
    );
    await store.close();
    return rows[0];
  }
  return {
    ...scene,
    stored,
    person: filesOf(scene.alice, scene.room),
    agent: filesOf(scene.bot, scene.room),
  };
}

export const NOTHING = { files: 0, chunks: 0, reviews: 0 };
