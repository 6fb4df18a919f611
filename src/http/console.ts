import { fileURLToPath } from "node:url";
import staticFiles from "@fastify/static";
import type { FastifyInstance, FastifyReply } from "fastify";

/** The same folder whether this file runs from src/ or from dist/. */
const FOLDER = fileURLToPath(new URL("../../dist/console", import.meta.url));

const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "font-src 'self'",
  "img-src 'self'",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
  "require-trusted-types-for 'script'",
].join("; ");

const HEADERS = {
  "content-security-policy": POLICY,
  "x-content-type-options": "nosniff",
  "referrer-policy": "same-origin",
};

/** Serves the console's files, and its one page at any address outside the API that a browser opens. */
export function mountConsole(server: FastifyInstance): void {
  server.register(async (scope) => {
    await scope.register(staticFiles, {
      root: FOLDER,
      serve: false,
      preCompressed: true,
      suppressWarning: true,
    });
    const sendPage = (reply: FastifyReply): FastifyReply => reply.headers(HEADERS).sendFile("index.html");

    scope.get("/", (_, reply) => sendPage(reply));
    // A file's name holds the hash of its content.
    scope.get<{ Params: { name: string } }>("/assets/:name", ({ params }, reply) =>
      reply.headers(HEADERS).sendFile(`assets/${params.name}`, { immutable: true, maxAge: "1y" }),
    );
    scope.get("/*", ({ url, headers }, reply) =>
      headers.accept?.includes("text/html") && !url.startsWith("/api/")
        ? sendPage(reply)
        : reply.callNotFound(),
    );
  });
}
