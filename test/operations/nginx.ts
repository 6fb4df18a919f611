import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { expect } from "vitest";
import which from "which";
import { eventually } from "../faults/traffic.js";
import { freePort } from "../support/ports.js";
import { ROOT, startNode } from "../support/processes.js";
import { temporaryFolder } from "../support/storage.js";

export const NGINX = which.sync("nginx", { nothrow: true, path: `${process.env.PATH}:/usr/sbin` });

const EXAMPLES = join(ROOT, "deploy", "nginx");

function certifyLoopback(folder) {
  const request = "req -x509 -nodes -newkey rsa:2048 -subj /CN=test -addext subjectAltName=IP:127.0.0.1";
  const files = "-keyout privkey.pem -out fullchain.pem";
  execFileSync("openssl", `${request} ${files}`.split(" "), { cwd: folder, stdio: "pipe" });
  return readFileSync(join(folder, "fullchain.pem"));
}

/** Runs an example as it is shipped, but for its addresses and its certificate. */
export async function startNginx(example, nodes) {
  const [folder, port] = [temporaryFolder(), await freePort()];
  const hosts = nodes.map(({ url }) => new URL(url).host);
  const site = readFileSync(join(EXAMPLES, example), "utf8")
    .replace(/server \S+:\d+/g, () => `server ${hosts.shift()}`)
    .replace(/listen \d+/, `listen 127.0.0.1:${port}`)
    .replaceAll("/etc/ssl/bandstand", folder);
  expect(hosts).toEqual([]);
  const ca = site.includes("ssl_certificate") ? certifyLoopback(folder) : undefined;
  const temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map(
    (kind) => `${kind}_temp_path ${kind};`,
  );
  cpSync(EXAMPLES, join(folder, "snippets"), { recursive: true });
  writeFileSync(
    join(folder, "nginx.conf"),
    `daemon off; master_process off; pid nginx.pid; events {}
    http { access_log access.log; ${temporary.join(" ")}\n${site} }`,
  );

  const nginx = startNode(["-p", folder, "-c", "nginx.conf", "-e", "stderr"], { program: NGINX });
  await eventually(async () => {
    const probe = connect(port, "127.0.0.1");
    return once(probe, "connect").then(
      () => probe.destroy() && "listening",
      () => nginx.stderr,
    );
  }).toBe("listening");
  return {
    url: `${ca ? "https" : "http"}://127.0.0.1:${port}`,
    ca,
    logged: () => nginx.stderr + readFileSync(join(folder, "access.log"), "utf8"),
  };
}
