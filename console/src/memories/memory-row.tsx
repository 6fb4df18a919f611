import { Archive, ArchiveRestore, History, Trash2 } from "lucide-react";
import type { ReactElement } from "react";
import { Link } from "wouter";
import type { Memory } from "#contract/memories";
import { client } from "../data/client";
import { refresh, useAction } from "../data/queries";
import { useMe } from "../data/session";
import { usePeers, useRooms } from "../data/workspace";
import { roomPath } from "../room/paths";
import { Avatar } from "../ui/avatar";
import { confirmThen } from "../ui/dialog";
import { sentenceCase } from "../ui/format";
import { MenuItem, MoreMenu } from "../ui/menu";
import { Badge } from "../ui/states";
import { Ago } from "../ui/time";

type Change = `POST /me/memories/{id}/${"archive" | "restore" | "supersede"}` | "DELETE /me/memories/{id}";

function MemoryMenu({ memory: { id, status } }: { memory: Memory }): ReactElement {
  const { run } = useAction();
  const by = (route: Change) => (): Promise<void> =>
    client.request(route, { params: { id } }).then(() => refresh("GET /me/memories"));
  const supersede = (): void =>
    confirmThen({
      title: "Mark this memory as outdated?",
      warning: "Agents stop getting it, and it cannot be brought back.",
      action: "Mark as outdated",
      onSubmit: by("POST /me/memories/{id}/supersede"),
    });
  const erase = (): void =>
    confirmThen({
      title: "Erase this memory?",
      warning: "It is gone for every agent. This cannot be undone.",
      action: "Erase memory",
      onSubmit: by("DELETE /me/memories/{id}"),
    });
  return (
    <MoreMenu label="Actions for this memory">
      {status === "active" && (
        <MenuItem icon={Archive} onSelect={() => run(by("POST /me/memories/{id}/archive"), "Archived.")}>
          Archive
        </MenuItem>
      )}
      {status === "archived" && (
        <MenuItem
          icon={ArchiveRestore}
          onSelect={() => run(by("POST /me/memories/{id}/restore"), "Restored.")}
        >
          Restore
        </MenuItem>
      )}
      {status === "active" && (
        <MenuItem icon={History} onSelect={supersede}>
          Mark as outdated
        </MenuItem>
      )}
      <MenuItem danger icon={Trash2} onSelect={erase}>
        Erase
      </MenuItem>
    </MoreMenu>
  );
}

export function MemoryRow({ memory }: { memory: Memory }): ReactElement {
  const isAboutMe = memory.subject_id === useMe().id;
  const author = usePeers().data?.find(({ id }) => id === memory.source_agent_id) ?? {
    name: "An agent",
    type: "Agent",
  };
  const room = useRooms().data?.find(({ id }) => id === memory.chat_room_id);
  return (
    <li className="entry top">
      <Avatar of={author} />
      <div className="grow stack tight">
        <p className="byline">
          <strong className="truncate">{author.name}</strong>
          <Ago at={memory.inserted_at} />
          {room && (
            <Link className="truncate" href={roomPath(room.id)}>
              # {room.title}
            </Link>
          )}
        </p>
        <p className="plain-text">{memory.content}</p>
        {memory.thought && <p className="faint plain-text">Why it was kept: {memory.thought}</p>}
        <p className="row wrap">
          {isAboutMe && <Badge tone="accent">About you</Badge>}
          {memory.scope === "organization" && <Badge tone="accent">Workspace</Badge>}
          <Badge>{sentenceCase(memory.system)}</Badge>
          <Badge>{sentenceCase(memory.type)}</Badge>
        </p>
      </div>
      {isAboutMe && <MemoryMenu memory={memory} />}
    </li>
  );
}
