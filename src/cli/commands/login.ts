import { hostname } from "node:os";
import type { Command } from "commander";
import { clip } from "../../core/text.js";
import { quickClient } from "../quick-client.js";
import { asAnyone, type CommonOptions, remoteCommand, standalone } from "../remote/command.js";
import { readStandardInput } from "../remote/input.js";
import type { Output } from "../remote/output.js";
import { Remote } from "../remote/remote.js";
import { loginsPath, readLogins, saveLogins } from "../saved-logins.js";
import { findServer } from "../session.js";

interface LoginOptions extends CommonOptions {
  user?: string;
}

async function askSecret(name: string): Promise<string> {
  const secret = process.stdin.isTTY
    ? await (await import("@inquirer/password")).default(
        { message: `Your ${name}:` },
        { output: process.stderr },
      )
    : (await readStandardInput()).replace(/\r?\n$/, "");
  if (!secret) throw new Error(`No ${name} was given.`);
  return secret;
}

/** Signs in just long enough to make a key for this machine. */
async function keyByPassword(url: string, login: string): Promise<string> {
  const client = quickClient({ url });
  const origin = new URL(url).origin;
  const body = { login, password: await askSecret("password") };
  const signedIn = await client.fetch("POST /auth/password", { body, headers: { origin } });
  const cookie = signedIn.headers
    .getSetCookie()
    .map((each) => each.split(";")[0])
    .join("; ");
  const headers = { origin, cookie };
  const label = clip(`Command line on ${hostname()}`, 100);
  const { data } = await client.request("POST /me/keys", { headers, body: { key: { label } } });
  await client.request("POST /auth/sign-out", { headers });
  return data.api_key;
}

async function login(output: Output, options: LoginOptions, given?: string): Promise<void> {
  const { url } = await findServer({ ...options, url: given ?? options.url });
  await quickClient({ url, retries: 0 }).request("GET /health");
  const apiKey = options.user
    ? await keyByPassword(url, options.user)
    : options.apiKey || (await askSecret("key")).trim();
  const { id, handle } = await new Remote({ url, apiKey, keySource: "you" }, output).me();
  saveLogins({ current: url, keys: { ...readLogins().keys, [url]: apiKey } });
  output.result({ url, id, handle }, `Signed in to ${url} as @${handle}. The key is in ${loginsPath()}.`);
}

async function logout(output: Output, options: CommonOptions, given?: string): Promise<void> {
  const { url } = await findServer({ ...options, url: given ?? options.url });
  const {
    current,
    keys: { [url]: key, ...keys },
  } = readLogins();
  if (!key) throw new Error(`You are not signed in to ${url}.`);
  saveLogins({ current: current === url ? undefined : current, keys });
  output.result({ url }, `Forgot the key for ${url}. It stays valid until you revoke it.`);
}

async function whoami(remote: Remote): Promise<void> {
  const { url, keySource } = remote.session;
  const { id, handle } = await remote.me();
  remote.output.result(
    { url, id, handle, key_source: keySource },
    `@${handle} on ${url}, with the key from ${keySource}`,
  );
}

export function addLoginCommands(program: Command): void {
  remoteCommand(
    program,
    "login [url]",
    "Save a key for a server, and use that server from now on",
    "bandstand login https://bandstand.example.com             # asks for your key",
    "bandstand login https://bandstand.example.com --user ops  # asks for your password",
    "bandstand login https://bandstand.example.com < key.txt",
  )
    .option("--user <handle>", "sign in with a password, and make a key for this machine")
    .action(standalone(login));
  remoteCommand(program, "logout [url]", "Forget a server's saved key", "bandstand logout").action(
    standalone(logout),
  );
  remoteCommand(program, "whoami", "Show which server and key the commands use", "bandstand whoami").action(
    asAnyone(whoami),
  );
}
