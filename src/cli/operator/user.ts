import { existsSync } from "node:fs";
import type { Command } from "commander";
import type { App } from "../../core/app.js";
import { defaultSettings } from "../../core/settings.js";
import { DEFAULT_URL } from "../local-server.js";
import { baseUrl, setting } from "../options.js";
import { plain } from "../terminal.js";
import { type StorageOptions, storeLocation, withStorageOptions } from "./storage-options.js";

/**
 * Opens the store for one command, whether or not a server is running on it. In the wrong folder, a new and empty
 * workspace would pass for the real one, so it is made only if `mayCreate`, and never silently.
 */
async function withApp<Result>(
  options: StorageOptions,
  { mayCreate }: { mayCreate: boolean },
  use: (app: App) => Promise<Result>,
): Promise<Result> {
  const [{ openApp, silentLog }, { systemClock }, { requireSqliteStore, sqlitePath }] = await Promise.all([
    import("../../core/app.js"),
    import("../../core/clock.js"),
    import("../../store/open-store.js"),
  ]);
  const location = storeLocation(options);
  const { dataDir, databaseUrl } = location;
  if (!databaseUrl && !mayCreate) requireSqliteStore(dataDir);
  const isNew = !databaseUrl && !existsSync(sqlitePath(dataDir));
  const app = await openApp({ ...defaultSettings, ...location }, systemClock, silentLog);
  if (isNew)
    console.error(
      plain(`Made a new workspace in ${dataDir}. To use another, give --data or --database-url.`),
    );
  try {
    return await use(app);
  } finally {
    await app.close();
  }
}

interface AddOptions extends StorageOptions {
  email?: string;
  admin?: boolean;
  json?: boolean;
}

async function add(handle: string, options: AddOptions): Promise<void> {
  const [{ NewUser }, { addUser }] = await Promise.all([
    import("../../contract/identity.js"),
    import("../../core/identity/users.js"),
  ]);
  const { data, error } = NewUser.safeParse({ handle, email: options.email, admin: options.admin });
  if (!data) throw new Error(error.issues.map(({ path, message }) => `${path.join()} ${message}`).join("; "));
  const user = await withApp(options, { mayCreate: true }, (app) => addUser(app, data));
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
  const [{ linkFor }, { recordedPublicUrl }] = await Promise.all([
    import("../../core/identity/sign-in-links.js"),
    import("../../core/identity/workspace.js"),
  ]);
  const made = await withApp(options, { mayCreate: false }, async (app) => {
    app.settings.publicUrl = options.publicUrl || (await recordedPublicUrl(app)) || DEFAULT_URL;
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
    .addOption(
      setting("--public-url <url>", "where the link leads; by default, where the server last ran").argParser(
        baseUrl,
      ),
    )
    .option("--json", "print {url, expires_at}")
    .addHelpText("after", "\nExample:\n  bandstand user link admin")
    .action(link);
}
