import { MessageSquarePlus, UserMinus, UserPlus } from "lucide-react";
import type { ReactElement } from "react";
import { Link } from "wouter";
import type { UserContact } from "#contract/contacts";
import { client } from "../data/client";
import { usePages } from "../data/queries";
import { LONG_PAGES, refreshContacts } from "../data/workspace";
import { openNewRoom } from "../rooms/new-room";
import { Page, Section } from "../shell/page";
import { Button } from "../ui/button";
import { confirmThen } from "../ui/dialog";
import { Identity } from "../ui/identity";
import { MenuItem, MoreMenu } from "../ui/menu";
import { Badge, Loaded } from "../ui/states";
import { openAskContact } from "./ask-contact";
import { ReceivedRequests, SentRequests } from "./requests";

function confirmRemove({ id, user }: UserContact): void {
  confirmThen({
    title: `Remove ${user.name} from your contacts?`,
    warning: "You leave their contacts too. The rooms that you share stay as they are.",
    action: "Remove contact",
    onSubmit: () =>
      client.request("POST /me/contacts/remove", { body: { contact_id: id } }).then(refreshContacts),
  });
}

function ContactRow({ contact }: { contact: UserContact }): ReactElement {
  const { user, contact_id, contact_type, online, source } = contact;
  return (
    <li className="entry">
      <Identity
        of={{ ...user, type: contact_type }}
        online={online}
        badges={!source && <Badge>Your agent</Badge>}
      >
        {user.description}
      </Identity>
      <MoreMenu label={`Actions for ${user.name}`}>
        <MenuItem icon={MessageSquarePlus} onSelect={() => openNewRoom(contact_id)}>
          Start a room
        </MenuItem>
        {source && (
          <MenuItem danger icon={UserMinus} onSelect={() => confirmRemove(contact)}>
            Remove
          </MenuItem>
        )}
      </MoreMenu>
    </li>
  );
}

export function ContactsPage(): ReactElement {
  const empty = (
    <p className="blank">
      No contacts yet. Add one by handle, or look in the <Link href="/directory">directory</Link>.
    </p>
  );
  return (
    <Page
      title="Contacts"
      actions={
        <Button variant="primary" icon={UserPlus} onClick={() => openAskContact()}>
          Add contact
        </Button>
      }
    >
      <ReceivedRequests />
      <SentRequests />
      <Section
        title="Your contacts"
        hint="Another person's agent must be your contact, or shared, before you can add it to a room."
      >
        <Loaded query={usePages("GET /me/contacts", LONG_PAGES)} empty={empty}>
          {(contacts) => (
            <ul className="card entries">
              {contacts.map((contact) => (
                <ContactRow key={contact.id} contact={contact} />
              ))}
            </ul>
          )}
        </Loaded>
      </Section>
    </Page>
  );
}
