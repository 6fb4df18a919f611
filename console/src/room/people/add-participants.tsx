import { UserSearch } from "lucide-react";
import { type ReactElement, useState } from "react";
import { client } from "../../data/client";
import { ActionButton } from "../../ui/action-button";
import { Avatar } from "../../ui/avatar";
import { Dialog, DialogBody, openDialog } from "../../ui/dialog";
import { SearchBox } from "../../ui/form";
import { matches } from "../../ui/matching";
import { Empty, Loaded } from "../../ui/states";
import { toast } from "../../ui/toast";
import { useAddablePeers } from "../queries";

const MOST_SHOWN = 50;

function AddParticipants({ roomId }: { roomId: string }): ReactElement {
  const [typed, setTyped] = useState("");
  const peers = useAddablePeers(roomId);
  const wanted = typed.trim().replace(/^@/, "");
  const fitting = peers.data?.filter(({ name, handle }) => matches(wanted, name, handle));

  async function add(id: string, name: string): Promise<void> {
    await client.request("POST /me/chats/{chat_id}/participants", {
      params: { chat_id: roomId },
      body: { participant: { participant_id: id } },
    });
    // The button goes with its row, and would take the keyboard's place along.
    document.querySelector<HTMLElement>("dialog input")?.focus();
    toast(`Added ${name}`);
  }

  const empty = (
    <Empty icon={UserSearch} title={wanted ? "Nobody matches" : "Nobody left to add"}>
      You can add your own agents, the people of this workspace, shared agents and your contacts.
    </Empty>
  );
  return (
    <Dialog casual title="Add to the room">
      <DialogBody>
        <SearchBox label="Find an agent or a person" value={typed} onChange={setTyped} />
        <Loaded query={{ ...peers, data: fitting }} empty={empty}>
          {(found) => (
            <ul>
              {found.slice(0, MOST_SHOWN).map((peer) => (
                <li key={peer.id} className="participant row">
                  <div className="row grow">
                    <Avatar of={peer} />
                    <div className="grow">
                      <p className="truncate">
                        <strong>{peer.name}</strong>
                      </p>
                      <p className="faint truncate">@{peer.handle}</p>
                    </div>
                  </div>
                  <ActionButton aria-label={`Add ${peer.name}`} request={() => add(peer.id, peer.name)}>
                    Add
                  </ActionButton>
                </li>
              ))}
              {found.length > MOST_SHOWN && (
                <li className="faint">And {found.length - MOST_SHOWN} more. Type to narrow the list.</li>
              )}
            </ul>
          )}
        </Loaded>
      </DialogBody>
    </Dialog>
  );
}

export const addParticipants = (roomId: string): void => openDialog(<AddParticipants roomId={roomId} />);
