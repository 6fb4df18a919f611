import { createRequire } from "node:module";
import { Client, type ClientOptions } from "../client/client.js";
import type { Answer, JsonTransport } from "../client/http-request.js";

const require = createRequire(import.meta.url);

/** Node's `fetch` takes longer to start than all the rest of a short command. */
const overNodeHttp: JsonTransport = (url, { body, ...options }) =>
  new Promise<Answer>((resolve, reject) => {
    const { request }: typeof import("node:http") = require(
      /^https:/i.test(url) ? "node:https" : "node:http",
    );
    const outgoing = request(url, options, (incoming) => {
      let text = "";
      const headers = { get: (name: string) => incoming.headers[name]?.toString() ?? null };
      incoming.setEncoding("utf8").on("error", reject);
      incoming.on("data", (part) => {
        text += part;
      });
      incoming.on("end", () =>
        resolve({ status: incoming.statusCode as number, headers, text: async () => text }),
      );
    });
    // With a string, Node would write the headers in the body's encoding.
    outgoing.on("error", reject).end(body && Buffer.from(body));
  });

export const quickClient = (options: ClientOptions): Client =>
  new Client({ ...options, jsonTransport: overNodeHttp });
