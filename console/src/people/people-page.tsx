import { Link2, Lock, Shield, ShieldOff, UserCheck, UserPlus, UserX } from "lucide-react";
import type { ReactElement } from "react";
import type { Account, AccountChanges, SignInLink } from "#contract/accounts";
import { client } from "../data/client";
import { refresh, useAction, usePages } from "../data/queries";
import { useMe } from "../data/session";
import { Page } from "../shell/page";
import { Button, Secret } from "../ui/button";
import { confirmThen, FormDialog, openDialog } from "../ui/dialog";
import { type Fields, TextField, Toggle } from "../ui/form";
import { formatDate } from "../ui/format";
import { Identity } from "../ui/identity";
import { MenuItem, MoreMenu } from "../ui/menu";
import { ShownOnce } from "../ui/shown-once";
import { Badge, Empty, Loaded } from "../ui/states";

const refreshPeople = (): Promise<void> => refresh("GET /admin/users", "GET /me/peers");

function showLink({ handle }: Account, { url, expires_at }: SignInLink): void {
  openDialog(
    <ShownOnce title={`Sign-in link for @${handle}`}>
      <p className="soft">
        Send it to them yourself: Bandstand sends no email. It works once, until {formatDate(expires_at)}, for
        whoever opens it.
      </p>
      <Secret value={url} label="link" />
    </ShownOnce>,
  );
}

async function invite({ text, checked }: Fields): Promise<void> {
  const user = { handle: text("handle"), email: text("email") || undefined, admin: checked("admin") };
  const { data } = await client.request("POST /admin/users", { body: { user } });
  void refreshPeople();
  showLink(data.user, data.link);
}

function openInvitation(): void {
  openDialog(
    <FormDialog title="Invite a person" action="Create link" onSubmit={invite}>
      <TextField
        label="Handle"
        name="handle"
        autoCapitalize="none"
        hint="How they are mentioned. It cannot be changed later."
        required
      />
      <TextField
        label="Email (optional)"
        name="email"
        type="email"
        hint="They can sign in with it in place of the handle."
      />
      <Toggle label="Admin" hint="Admins invite and disable people, and make sign-in links." name="admin" />
    </FormDialog>,
  );
}

function PersonMenu({ person }: { person: Account }): ReactElement {
  const { run } = useAction();
  const params = { id: person.id };
  const isAdmin = person.role === "admin";
  const change = (user: AccountChanges) => (): Promise<void> =>
    client.request("PATCH /admin/users/{id}", { params, body: { user } }).then(refreshPeople);
  const newLink = async (): Promise<void> =>
    showLink(person, (await client.request("POST /admin/users/{id}/link", { params })).data);
  const disable = (): void =>
    confirmThen({
      title: `Disable ${person.name}?`,
      warning:
        "They and their agents are signed out and taken out of every room. Enabling them again does not put them back.",
      action: "Disable",
      onSubmit: change({ disabled: true }),
    });
  return (
    <MoreMenu label={`Actions for ${person.name}`}>
      {person.disabled ? (
        <MenuItem icon={UserCheck} onSelect={() => run(change({ disabled: false }))}>
          Enable
        </MenuItem>
      ) : (
        <>
          <MenuItem icon={Link2} onSelect={() => run(newLink)}>
            New sign-in link
          </MenuItem>
          <MenuItem icon={isAdmin ? ShieldOff : Shield} onSelect={() => run(change({ admin: !isAdmin }))}>
            {isAdmin ? "Remove as admin" : "Make admin"}
          </MenuItem>
          <MenuItem danger icon={UserX} onSelect={disable}>
            Disable
          </MenuItem>
        </>
      )}
    </MoreMenu>
  );
}

function PersonRow({ person }: { person: Account }): ReactElement {
  const badges = (
    <>
      {person.role === "admin" && <Badge tone="accent">Admin</Badge>}
      {person.disabled && <Badge tone="bad">Disabled</Badge>}
    </>
  );
  return (
    <li className="entry">
      <Identity of={person} online={person.online} badges={badges}>
        Added {formatDate(person.inserted_at)}
        {!person.has_password && " · no password yet"}
      </Identity>
      {person.id === useMe().id ? <Badge>You</Badge> : <PersonMenu person={person} />}
    </li>
  );
}

function People(): ReactElement {
  return (
    <Loaded query={usePages("GET /admin/users", { query: { limit: 100 } })}>
      {(people) => (
        <ul className="card entries">
          {people.map((person) => (
            <PersonRow key={person.id} person={person} />
          ))}
        </ul>
      )}
    </Loaded>
  );
}

export function PeoplePage(): ReactElement {
  const isAdmin = useMe().role === "admin";
  return (
    <Page
      title="People"
      actions={
        isAdmin && (
          <Button variant="primary" icon={UserPlus} onClick={openInvitation}>
            Invite
          </Button>
        )
      }
    >
      {isAdmin ? (
        <People />
      ) : (
        <Empty icon={Lock} title="This page is for admins">
          Ask one to invite someone, or for a new sign-in link.
        </Empty>
      )}
    </Page>
  );
}
