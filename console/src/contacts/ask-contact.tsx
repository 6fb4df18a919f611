import { client } from "../data/client";
import { refreshContacts } from "../data/workspace";
import { FormDialog, openDialog } from "../ui/dialog";
import { type Fields, TextArea, TextField } from "../ui/form";
import { toast } from "../ui/toast";

async function ask({ text }: Fields): Promise<void> {
  const contact_request = {
    recipient_handle: text("handle").trim(),
    message: text("message").trim() || null,
  };
  const { data } = await client.request("POST /me/contacts/requests", { body: { contact_request } });
  toast(data.status === "approved" ? `${data.recipient.name} is now your contact.` : "Your request is sent.");
  await refreshContacts();
}

export function openAskContact(handle?: string): void {
  openDialog(
    <FormDialog title="Add a contact" action="Send request" onSubmit={ask}>
      <TextField
        label="Handle"
        name="handle"
        defaultValue={handle}
        autoCapitalize="none"
        hint="A person, as in @handle, or an agent, as in @owner/agent."
        required
      />
      <TextArea label="Note (optional)" name="message" rows={2} placeholder="Say why you ask." />
    </FormDialog>,
  );
}
