import type { ReactElement } from "react";
import { client } from "../data/client";
import { refresh, useRoute } from "../data/queries";
import { useMe } from "../data/session";
import { FormDialog, openDialog } from "../ui/dialog";
import { type Fields, TextField } from "../ui/form";
import { toast } from "../ui/toast";

async function savePassword(fields: Fields): Promise<void> {
  const password = fields.text("password");
  if (password !== fields.text("repeated")) throw new Error("The two passwords differ.");
  const body = { password, current_password: fields.text("current") || undefined };
  // Whether the current one is needed depends on the time, so a refusal may have changed it too.
  await client.request("PUT /me/password", { body, retries: 0 }).finally(() => refresh("GET /me/password"));
  toast("Your password is saved.");
}

function PasswordDialog(): ReactElement {
  const state = useRoute("GET /me/password").data;
  return (
    <FormDialog
      title={state?.is_set ? "Change your password" : "Set a password"}
      action="Save password"
      onSubmit={savePassword}
    >
      <p className="soft">
        You sign in with it as @{useMe().handle}. Saving it signs you out of other browsers.
      </p>
      {state?.needs_current && (
        <TextField
          label="Current password"
          name="current"
          type="password"
          autoComplete="current-password"
          required
        />
      )}
      <TextField
        label="New password"
        name="password"
        type="password"
        autoComplete="new-password"
        hint="At least 10 characters."
        required
      />
      <TextField label="Repeat it" name="repeated" type="password" autoComplete="new-password" required />
    </FormDialog>
  );
}

export const openPasswordDialog = (): void => openDialog(<PasswordDialog />);
