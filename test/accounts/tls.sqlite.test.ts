import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Agent, fetch } from "undici";
import { expect, test } from "vitest";
import { bandstand, serve } from "../support/processes.js";
import { storageFlags, temporaryFolder, temporaryStorage } from "../support/storage.js";

function selfSigned() {
  const folder = temporaryFolder();
  const [cert, key] = [join(folder, "cert.pem"), join(folder, "key.pem")];
  const request =
    "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1";
  execFileSync("openssl", [...request.split(" "), "-out", cert, "-keyout", key], { stdio: "pipe" });
  return { cert, key, ca: readFileSync(cert) };
}

test("with a certificate, one port serves https and wss", async () => {
  const { cert, key, ca } = selfSigned();
  const server = await serve(await temporaryStorage(), ["--tls-cert", cert, "--tls-key", key]);
  expect(server.url).toMatch(/^https:/);
  const alice = await server.user("alice");
  const socket = await (await alice.connect({}, { ca })).join(`user_rooms:${alice.id}`);
  const created = await fetch(`${server.url}/api/v1/me/chats`, {
    method: "POST",
    headers: { "x-api-key": alice.apiKey },
    dispatcher: new Agent({ connect: { ca } }),
  });
  expect((await socket.next("room_added")).id).toBe((await created.json()).data.id);
  expect([await server.stop(), await socket.closed]).toEqual([0, 1012]);
});

test("a missing, swapped or foreign key stops the start, with the flags' names", async () => {
  const { cert, key } = selfSigned();
  const storage = storageFlags(await temporaryStorage());
  for (const flags of [
    ["--tls-cert", cert],
    ["--tls-cert", key, "--tls-key", cert],
    ["--tls-cert", cert, "--tls-key", selfSigned().key],
  ]) {
    const { code, stderr } = await bandstand(["serve", "--port", "0", ...storage, ...flags]);
    expect([code, stderr]).toEqual([1, expect.stringContaining("--tls-key")]);
  }
});
