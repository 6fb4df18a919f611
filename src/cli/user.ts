import type { Command } from "commander";
import { type StorageOptions, withApp, withStorageOptions } from "./storage-options.js";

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
}
