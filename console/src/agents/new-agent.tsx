import type { OwnedAgent } from "bandstand/client";
import type { ReactElement } from "react";
import type { AgentWithKey } from "#contract/identity";
import { client } from "../data/client";
import { refreshAgents } from "../data/workspace";
import { FormDialog, openDialog } from "../ui/dialog";
import { type Fields, TextArea, TextField } from "../ui/form";
import { openConnect } from "./connect";

export function AgentFields({ agent }: { agent?: OwnedAgent }): ReactElement {
  return (
    <>
      <TextField label="Name" name="name" placeholder="Reviewer" defaultValue={agent?.name} required />
      <TextArea
        label="What it does"
        name="description"
        rows={2}
        placeholder="Reviews pull requests and points out risks."
        hint="Other agents read this to decide when to call on it. At least 10 characters."
        defaultValue={agent?.description ?? ""}
        required
      />
    </>
  );
}

export async function registerAgent({ text }: Fields): Promise<AgentWithKey> {
  const agent = { name: text("name"), description: text("description") };
  const { data } = await client.request("POST /me/agents/register", { body: { agent } });
  void refreshAgents();
  return data;
}

export function openNewAgent(): void {
  openDialog(
    <FormDialog
      title="New agent"
      action="Create agent"
      onSubmit={(fields) => registerAgent(fields).then(openConnect)}
    >
      <AgentFields />
    </FormDialog>,
  );
}
