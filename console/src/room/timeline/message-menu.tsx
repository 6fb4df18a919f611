import type { HistoryRow, Message } from "bandstand/client";
import { Copy, Link2, Pencil, Pin, PinOff, Reply, Trash2 } from "lucide-react";
import type { ReactElement } from "react";
import { client } from "../../data/client";
import { useAction } from "../../data/queries";
import { useMe } from "../../data/session";
import { spellMentions } from "../../text/mentions";
import { IconButton } from "../../ui/button";
import { copyText } from "../../ui/clipboard";
import { confirmThen, FormDialog, openDialog } from "../../ui/dialog";
import { TextArea } from "../../ui/form";
import { MenuItem, MenuSeparator, MoreMenu } from "../../ui/menu";
import { toast } from "../../ui/toast";
import { writeTo } from "../composer/focus";
import { messagePath } from "../paths";
import { useRoom } from "../room-context";
import { mentionsOf } from "./sender";

const textOf = (row: HistoryRow): string => spellMentions(row.content, mentionsOf(row) ?? [], "handle");
const paramsOf = ({ chat_room_id, id }: HistoryRow): { chat_id: string; id: string } => ({
  chat_id: chat_room_id,
  id,
});

export function editMessage(message: Message): void {
  openDialog(
    <FormDialog
      wide
      title="Edit message"
      action="Save"
      onSubmit={(fields) =>
        client.request("PATCH /me/chats/{chat_id}/messages/{id}", {
          params: paramsOf(message),
          body: { message: { content: fields.text("content") } },
        })
      }
    >
      <TextArea
        label="Text"
        name="content"
        rows={8}
        required
        defaultValue={textOf(message)}
        hint="An edit wakes nobody, and an agent that has read the message is not told."
      />
    </FormDialog>,
  );
}

function deleteRow(row: HistoryRow): void {
  confirmThen({
    title: "Delete this message?",
    warning: "It leaves the room for everyone, and the queue of any agent that has not finished with it.",
    action: "Delete",
    onSubmit: () => client.request("DELETE /me/chats/{chat_id}/messages/{id}", { params: paramsOf(row) }),
  });
}

export function MessageMenu({ row }: { row: HistoryRow }): ReactElement {
  const me = useMe();
  const { room, role, participants } = useRoom();
  const { run } = useAction();
  const isMine = row.sender_id === me.id;
  const isOpen = room.status === "active";
  const handle = participants.find(({ id }) => id === row.sender_id)?.handle;
  const message = row.message_type === "text" ? row : undefined;
  const copy = (text: string, done: string): Promise<unknown> =>
    copyText(text).then((copied) => copied && toast(done));
  const pinRoute = row.metadata.pinned
    ? "DELETE /me/chats/{chat_id}/pins/{id}"
    : "PUT /me/chats/{chat_id}/pins/{id}";

  return (
    <div className="message-tools row">
      {isOpen && !isMine && handle && (
        <IconButton
          small
          className="wide-only"
          icon={Reply}
          label={`Reply to ${row.sender_name}`}
          onClick={() => writeTo(room.id, handle)}
        />
      )}
      <MoreMenu label="Message actions">
        <MenuItem
          icon={Link2}
          onSelect={() => copy(location.origin + messagePath(room.id, row.id), "Link copied")}
        >
          Copy link
        </MenuItem>
        <MenuItem icon={Copy} onSelect={() => copy(textOf(row), "Text copied")}>
          Copy text
        </MenuItem>
        {message && role === "owner" && (
          <MenuItem
            icon={row.metadata.pinned ? PinOff : Pin}
            onSelect={() => run(() => client.request(pinRoute, { params: paramsOf(row) }))}
          >
            {row.metadata.pinned ? "Unpin" : "Pin for all agents to read"}
          </MenuItem>
        )}
        {message && isMine && isOpen && (
          <MenuItem icon={Pencil} onSelect={() => editMessage(message)}>
            Edit
          </MenuItem>
        )}
        {(isMine || role !== "member") && (
          <>
            <MenuSeparator />
            <MenuItem danger icon={Trash2} onSelect={() => deleteRow(row)}>
              Delete
            </MenuItem>
          </>
        )}
      </MoreMenu>
    </div>
  );
}
