import type { Command } from "commander";
import { defaultSettings } from "../core/settings.js";
import { type StorageOptions, setting, withApp, withStorageOptions } from "./storage-options.js";

interface AddOptions extends StorageOptions {
  email?: string;
  admin?: boolean;
  json?: boolean;
}

async function add(handle: string, options: AddOptions): Promise<void> {
  const [{ NewUser }, { addUser }] = await Promise.all([
    import("../contract/identity.js"),
    import("../core/identity/users.js"),
  ]);
  const { data, error } = NewUser.safeParse({ handle, email: options.email, admin: options.admin });
  if (!data) throw new Error(error.issues.map(({ path, message }) => `${path.join()} ${message}`).join("; "));
  const user = await withApp(options, (app) => addUser(app, data));
  console.log(
    options.json
      ? JSON.stringify(user)
      : `Added @${user.handle}. This key is not shown again:\n\n  ${user.api_key}\n`,
  );
}

interface LinkOptions extends StorageOptions {
  publicUrl?: string;
  json?: boolean;
}

async function link(handle: string, options: LinkOptions): Promise<void> {
  if (options.publicUrl && !/^https?:\/\/\S+$/i.test(options.publicUrl)) {
    throw new Error("--public-url must start with http:// or https://.");
  }
  const [{ linkFor }, { recordedPublicUrl }] = await Promise.all([
    import("../core/identity/sign-in-links.js"),
    import("../core/identity/workspace.js"),
  ]);
  const made = await withApp(options, async (app) => {
    app.settings.publicUrl =
      options.publicUrl?.replace(/\/+$/, "") ||
      (await recordedPublicUrl(app)) ||
      `http://${defaultSettings.host}:${defaultSettings.port}`;
    return linkFor(app, handle);
  });
  console.log(options.json ? JSON.stringify(made) : made.url);
}

export function addUserCommand(program: Command): void {
  const user = program.command("user").description("Manage people, directly in the store");
  withStorageOptions(user.command("add"))
    .description("Add a person and print their key")
    .argument("<handle>", "how others mention them")
    .option("--email <address>", "defaults to HANDLE@bandstand.invalid")
    .option("--admin", "let them manage other people")
    .option("--json", "print {id, handle, api_key}")
    .addHelpText("after", "\nExample:\n  bandstand user add ops --admin")
    .action(add);
  withStorageOptions(user.command("link"))
    .description("Print a sign-in link that works once and for a day")
    .argument("<handle>", "who it signs in")
    .addOption(setting("--public-url <url>", "where the link leads; by default, where the server last ran"))
    .option("--json", "print {url, expires_at}")
    .addHelpText("after", "\nExample:\n  bandstand user link admin")
    .action(link);
}
