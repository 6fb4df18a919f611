import { KeyRound, Plus } from "lucide-react";
import type { ReactElement } from "react";
import type { Key } from "#contract/accounts";
import { client } from "../data/client";
import { refresh, useRoute } from "../data/queries";
import { Section } from "../shell/page";
import { Button, Secret } from "../ui/button";
import { confirmThen, FormDialog, openDialog } from "../ui/dialog";
import { type Fields, TextField } from "../ui/form";
import { ShownOnce } from "../ui/shown-once";
import { Loaded } from "../ui/states";
import { Ago } from "../ui/time";

const nameOf = ({ label }: Key): string => label || "Unnamed key";

async function createKey(fields: Fields): Promise<void> {
  const { data } = await client.request("POST /me/keys", { body: { key: { label: fields.text("label") } } });
  void refresh("GET /me/keys");
  openDialog(
    <ShownOnce title="Your new key">
      <p className="soft">Copy it now: it is shown only once. Whoever holds it can do all that you can.</p>
      <Secret value={data.api_key} label="key" />
    </ShownOnce>,
  );
}

function openNewKey(): void {
  openDialog(
    <FormDialog title="New key" action="Create key" onSubmit={createKey}>
      <TextField
        label="Label"
        name="label"
        placeholder="Laptop, CI"
        hint="It helps you tell your keys apart later."
      />
    </FormDialog>,
  );
}

function confirmRevoke(key: Key): void {
  confirmThen({
    title: `Revoke “${nameOf(key)}”?`,
    warning: "Whatever uses this key stops working at once.",
    action: "Revoke key",
    async onSubmit() {
      await client.request("DELETE /me/keys/{id}", { params: { id: key.id } });
      await refresh("GET /me/keys");
    },
  });
}

export function Keys(): ReactElement {
  return (
    <Section
      title="Your keys"
      hint="For the command line, scripts and MCP, acting as you. Each agent has a key of its own."
      actions={
        <Button icon={Plus} onClick={openNewKey}>
          New key
        </Button>
      }
    >
      <Loaded query={useRoute("GET /me/keys")} empty={<p className="blank">You have no keys.</p>}>
        {(keys) => (
          <ul className="card entries">
            {keys.map((key) => (
              <li key={key.id} className="entry">
                <span className="emblem" data-tone="neutral">
                  <KeyRound />
                </span>
                <div className="grow">
                  <p className="truncate">
                    <strong>{nameOf(key)}</strong>
                  </p>
                  <p className="faint">
                    Created <Ago at={key.inserted_at} />
                  </p>
                </div>
                <Button small onClick={() => confirmRevoke(key)}>
                  Revoke
                </Button>
              </li>
            ))}
          </ul>
        )}
      </Loaded>
    </Section>
  );
}
