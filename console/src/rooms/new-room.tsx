import type { Peer } from "bandstand/client";
import { type ReactElement, useState } from "react";
import { navigate } from "wouter/use-browser-location";
import { client } from "../data/client";
import { explain } from "../data/errors";
import { refreshRooms, usePeers } from "../data/workspace";
import { roomPath } from "../room/paths";
import { setDrawer } from "../shell/drawer";
import { FormDialog, openDialog } from "../ui/dialog";
import { SearchBox, TextField } from "../ui/form";
import { Identity } from "../ui/identity";
import { matches } from "../ui/matching";
import { Loaded } from "../ui/states";
import { toast } from "../ui/toast";
import "./rooms.css";

export async function enterRoom(id: string): Promise<void> {
  await refreshRooms();
  setDrawer(false);
  navigate(roomPath(id));
}

/** Resolves to the room's id. One who cannot be added does not undo the room. */
export async function createRoom(title: string, memberIds: string[]): Promise<string> {
  const { data: room } = await client.request("POST /me/chats", {
    body: { chat: { title: title.trim() || null } },
  });
  for (const participant_id of memberIds) {
    await client
      .request("POST /me/chats/{chat_id}/participants", {
        params: { chat_id: room.id },
        body: { participant: { participant_id } },
      })
      .catch((error) => toast(`Not everyone was added. ${explain(error)}`, "bad"));
  }
  return room.id;
}

const FILTER_FROM = 6;

function MemberPicker({ peers, chosenId }: { peers: Peer[]; chosenId: string | undefined }): ReactElement {
  const [typed, setTyped] = useState("");
  const isShown = (peer: Peer): boolean => matches(typed, peer.name, `@${peer.handle}`, peer.description);
  const rankOf = ({ id, type }: Peer): number => (id === chosenId ? 0 : type === "Agent" ? 1 : 2);
  return (
    <fieldset className="field member-picker">
      <legend>Who is in it</legend>
      {peers.length >= FILTER_FROM && (
        <SearchBox label="Find an agent or person" value={typed} onChange={setTyped} />
      )}
      <div className="card">
        {peers
          .toSorted((one, other) => rankOf(one) - rankOf(other))
          .map((peer) => (
            // Hidden, not left out, so that a tick outlasts the filter.
            <label key={peer.id} className="entry" hidden={!isShown(peer)}>
              <Identity of={peer} />
              <input type="checkbox" name="member" value={peer.id} defaultChecked={peer.id === chosenId} />
            </label>
          ))}
        {!peers.some(isShown) && <p className="entry faint">Nobody matches.</p>}
      </div>
    </fieldset>
  );
}

function NewRoom({ memberId }: { memberId: string | undefined }): ReactElement {
  return (
    <FormDialog
      title="New room"
      action="Create room"
      onSubmit={async (fields) => enterRoom(await createRoom(fields.text("title"), fields.all("member")))}
    >
      <TextField label="Title" name="title" hint="Leave it empty, and the first message names the room." />
      <Loaded query={usePeers()} empty={null}>
        {(peers) => <MemberPicker peers={peers} chosenId={memberId} />}
      </Loaded>
    </FormDialog>
  );
}

export const openNewRoom = (memberId?: string): void => openDialog(<NewRoom memberId={memberId} />);
