import { AtSign, Ban, LogOut, Shield, UserMinus } from "lucide-react";
import type { ReactElement, ReactNode } from "react";
import { navigate } from "wouter/use-browser-location";
import type { ParticipantDetails, Role } from "#contract/rooms";
import { client } from "../../data/client";
import { useAction } from "../../data/queries";
import { useMe } from "../../data/session";
import { confirmThen } from "../../ui/dialog";
import { MenuItem, MoreMenu } from "../../ui/menu";
import { writeTo } from "../composer/focus";
import { isPresent, useRoom } from "../room-context";

const ROLES: Role[] = ["member", "admin", "owner"];

export function mayManage(own: Role, { role }: ParticipantDetails): boolean {
  return own === "owner" || (own === "admin" && role !== "owner");
}

export function unblock(roomId: string, id: string): Promise<unknown> {
  return client.request("POST /me/chats/{chat_id}/participants/{id}/unblock", {
    params: { chat_id: roomId, id },
  });
}

export function LeaveItem(): ReactElement {
  const params = { chat_id: useRoom().room.id, id: useMe().id };
  const leave = (): void =>
    confirmThen({
      title: "Leave this room?",
      warning: "You can no longer read it, until someone in it adds you again.",
      action: "Leave",
      onSubmit: () =>
        client.request("DELETE /me/chats/{chat_id}/participants/{id}", { params }).then(() => navigate("/")),
    });
  return (
    <MenuItem danger icon={LogOut} onSelect={leave}>
      Leave the room
    </MenuItem>
  );
}

export function ParticipantMenu({ participant }: { participant: ParticipantDetails }): ReactNode {
  const { room, role } = useRoom();
  const { run } = useAction();
  const { id, name, handle } = participant;
  const isMe = useMe().id === id;
  const params = { chat_id: room.id, id };
  const manages = mayManage(role, participant);
  const isHere = isPresent(participant);
  const mayMention = !isMe && isHere && room.status === "active";
  if (!manages && !isMe && !mayMention) return null;

  const roles =
    manages && isHere
      ? ROLES.slice(0, ROLES.indexOf(role) + 1).filter((each) => each !== participant.role)
      : [];
  const setRole = (to: Role): Promise<unknown> =>
    client.request("PATCH /me/chats/{chat_id}/participants/{id}", {
      params,
      body: { participant: { role: to } },
    });
  const block = (): void =>
    confirmThen({
      title: `Block ${name}?`,
      warning:
        "They can no longer read, post or be woken here, and nobody can add them again until they are unblocked.",
      action: "Block",
      onSubmit: () => client.request("POST /me/chats/{chat_id}/participants/{id}/block", { params }),
    });
  const remove = (): void =>
    confirmThen({
      title: `Remove ${name}?`,
      warning:
        "They lose access at once, and their unfinished tasks are freed. Anyone in the room can add them again.",
      action: "Remove",
      onSubmit: () => client.request("DELETE /me/chats/{chat_id}/participants/{id}", { params }),
    });

  return (
    <MoreMenu label={`Actions for ${name}`}>
      {mayMention && handle && (
        <MenuItem icon={AtSign} onSelect={() => writeTo(room.id, handle)}>
          Mention
        </MenuItem>
      )}
      {roles.map((each) => (
        <MenuItem key={each} icon={Shield} onSelect={() => run(() => setRole(each))}>
          Make {each}
        </MenuItem>
      ))}
      {isMe && <LeaveItem />}
      {manages && !isMe && (
        <>
          <MenuItem
            danger={isHere}
            icon={Ban}
            onSelect={isHere ? block : () => run(() => unblock(room.id, id))}
          >
            {isHere ? "Block" : "Unblock"}
          </MenuItem>
          <MenuItem danger icon={UserMinus} onSelect={remove}>
            Remove
          </MenuItem>
        </>
      )}
    </MoreMenu>
  );
}
