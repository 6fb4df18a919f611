import type { RoomDetails } from "bandstand/client";
import { Archive, ArchiveRestore, FileDown, FileJson, Pencil, Settings2, Trash2 } from "lucide-react";
import type { ReactElement } from "react";
import { navigate } from "wouter/use-browser-location";
import { limits } from "#contract/limits";
import type { ExportFormat } from "#contract/routes/transfer";
import { client } from "../../data/client";
import { useAction } from "../../data/queries";
import { confirmThen, FormDialog, openDialog } from "../../ui/dialog";
import { TextField } from "../../ui/form";
import { MenuItem, MenuSeparator, MoreMenu } from "../../ui/menu";
import { LeaveItem } from "../people/participant-menu";
import { useRoom } from "../room-context";
import { editSettings } from "./settings-dialog";

function rename({ id, title }: RoomDetails): void {
  openDialog(
    <FormDialog
      title="Rename the room"
      action="Rename"
      onSubmit={(fields) =>
        client.request("PATCH /me/chats/{id}", {
          params: { id },
          body: { chat: { title: fields.text("title") } },
        })
      }
    >
      <TextField
        label="Title"
        name="title"
        required
        maxLength={limits.title_characters}
        defaultValue={title}
        onFocus={({ target }) => target.select()}
      />
    </FormDialog>,
  );
}

function deleteRoom({ id, title }: RoomDetails): void {
  confirmThen({
    title: `Delete ${title}?`,
    warning:
      "Its messages, files and tasks are erased for everyone, and cannot be brought back. To keep them readable, archive the room instead.",
    action: "Delete the room",
    onSubmit: () => client.request("DELETE /me/chats/{id}", { params: { id } }).then(() => navigate("/")),
  });
}

/** The browser streams it to disk, however large the room. */
function exportRoom(id: string, format: ExportFormat): void {
  const href = client.urlOf("GET /me/chats/{id}/export", { params: { id }, query: { format } });
  Object.assign(document.createElement("a"), { href, download: "" }).click();
}

export function RoomMenu(): ReactElement {
  const { room, role } = useRoom();
  const { run } = useAction();
  const isOwner = role === "owner";
  const isOpen = room.status === "active";
  const toggleArchived = (): Promise<unknown> =>
    client.request(`POST /me/chats/{id}/${isOpen ? "archive" : "unarchive"}`, { params: { id: room.id } });
  return (
    <MoreMenu label="Room actions">
      {isOwner && (
        <MenuItem icon={Pencil} onSelect={() => rename(room)}>
          Rename
        </MenuItem>
      )}
      <MenuItem icon={Settings2} onSelect={() => editSettings(room.id, role)}>
        Settings
      </MenuItem>
      <MenuItem icon={FileJson} onSelect={() => exportRoom(room.id, "json")}>
        Export as JSON
      </MenuItem>
      <MenuItem icon={FileDown} onSelect={() => exportRoom(room.id, "markdown")}>
        Export as Markdown
      </MenuItem>
      <MenuSeparator />
      {isOwner && (
        <MenuItem icon={isOpen ? Archive : ArchiveRestore} onSelect={() => run(toggleArchived)}>
          {isOpen ? "Archive" : "Reopen"}
        </MenuItem>
      )}
      <LeaveItem />
      {isOwner && (
        <MenuItem danger icon={Trash2} onSelect={() => deleteRoom(room)}>
          Delete
        </MenuItem>
      )}
    </MoreMenu>
  );
}
