import {
  Archive,
  CornerDownRight,
  FileText,
  Paperclip,
  SendHorizontal,
  StickyNote,
  TriangleAlert,
  Upload,
  X,
  Zap,
} from "lucide-react";
import { type DragEvent, type ReactElement, type ReactNode, useRef, useState } from "react";
import { limits } from "#contract/limits";
import type { ParticipantDetails } from "#contract/rooms";
import type { AgentState } from "#contract/status";
import { useMe } from "../../data/session";
import { Button, IconButton, Spinner } from "../../ui/button";
import { formatList } from "../../ui/format";
import { Notice } from "../../ui/states";
import { isAgent, isPresent, useRoom } from "../room-context";
import { type Addressees, completionAt, findAddressees } from "./addressing";
import { changeDraft, useDraft } from "./drafts";
import { MentionInput } from "./mention-input";
import { send } from "./outbox";
import { UnsentList } from "./unsent-list";
import { attachFiles, useUploads } from "./uploads";
import "./composer.css";

const OBSTACLES: Partial<Record<AgentState, string>> = {
  stopped: "stopped",
  held_by_budget: "out of budget",
  not_listening: "not listening",
};

/** A handle that is still being typed is not yet a mistake. */
const NO_DOUBTS = { unknown: [], ambiguous: [] };

function Forecast({ found, unknown, ambiguous }: Addressees<ParticipantDetails>): ReactElement {
  const { supervision } = useRoom();
  function label({ id, name, connection_status }: ParticipantDetails): string {
    const state = supervision?.agents.find(({ agent }) => agent.id === id)?.state;
    const obstacle = (state && OBSTACLES[state]) ?? (connection_status === "disconnected" && "offline");
    return obstacle ? `${name} (${obstacle}, so it will wait)` : name;
  }
  const agents = found.filter(isAgent);
  const people = found.filter((each) => !isAgent(each));
  const effects = [
    agents.length > 0 && `Wakes ${formatList(agents.map(label))}`,
    people.length > 0 && `Notifies ${formatList(people.map(({ name }) => name))}`,
  ];
  const doubt = ambiguous[0]
    ? `@${ambiguous[0]} fits several, so use a full handle`
    : unknown[0] && `Nobody here is @${unknown[0]}`;
  return (
    <div className="forecast row wrap grow" role="status">
      <span className="row toned" data-tone={agents.length > 0 ? "accent" : "neutral"}>
        {agents.length > 0 ? <Zap /> : <StickyNote />}
        <span className="clamp">{effects.filter(Boolean).join(". ") || "A note: wakes nobody"}</span>
      </span>
      {doubt && (
        <span className="row toned" data-tone="warn">
          <TriangleAlert />
          <span className="truncate">{doubt}</span>
        </span>
      )}
    </div>
  );
}

function FileChip({
  name,
  isUploading,
  onRemove,
}: {
  name: string;
  isUploading?: boolean;
  onRemove(): void;
}): ReactElement {
  return (
    <li className="file-chip row">
      {isUploading ? <Spinner /> : <FileText />}
      <span className="truncate">{name}</span>
      <IconButton small icon={X} label={`Remove ${name}`} onClick={onRemove} />
    </li>
  );
}

interface Callbacks {
  onSend(): void;
  onEditLast(): void;
}

function ComposerBox({ onSend, onEditLast }: Callbacks): ReactElement {
  const me = useMe();
  const { room, participants } = useRoom();
  const draft = useDraft(room.id);
  const uploads = useUploads(room.id);
  const picker = useRef<HTMLInputElement>(null);
  const { text, files, answering } = draft;
  const present = participants.filter(isPresent);
  const others = present
    .filter(({ id }) => id !== me.id)
    .sort((a, b) => Number(isAgent(b)) - Number(isAgent(a)));
  const addressees = findAddressees(text, present);
  const found = others.filter((each) => addressees.found.includes(each) || each.id === answering?.agentId);
  const excess = text.length > limits.text_characters ? [...text].length - limits.text_characters : 0;
  // The server wants text with every message, so files that come alone are captioned with their names.
  const content = text.trim() ? text.trimEnd() : files.map(({ name }) => name).join(", ");
  const canSend = content !== "" && excess <= 0 && uploads.length === 0;

  function submit(): void {
    if (!canSend) return;
    send(room.id, draft, {
      content,
      mentions: found.map(({ id }) => ({ id })),
      attachment_ids: files.map(({ id }) => id),
      metadata: answering && { resolves: answering.id },
    });
    onSend();
  }

  return (
    <div className="composer-box">
      {answering && (
        <div className="answering row">
          <CornerDownRight />
          <span className="grow truncate">Answering: {answering.question}</span>
          <IconButton
            small
            icon={X}
            label="Stop answering"
            onClick={() => changeDraft(room.id, () => ({ answering: undefined }))}
          />
        </div>
      )}
      <MentionInput
        text={text}
        placeholder={
          answering
            ? "Write your answer"
            : others.some(isAgent)
              ? "Type @ to wake an agent"
              : "Write a message"
        }
        candidates={others}
        onChange={(typed) => changeDraft(room.id, () => ({ text: typed }))}
        onSubmit={submit}
        onEditLast={onEditLast}
        onFiles={(pasted) => attachFiles(room.id, pasted)}
      />
      {files.length + uploads.length > 0 && (
        <ul className="file-chips row wrap" aria-label="Attachments">
          {files.map((file) => (
            <FileChip
              key={file.id}
              name={file.name}
              onRemove={() =>
                changeDraft(room.id, (now) => ({ files: now.files.filter(({ id }) => id !== file.id) }))
              }
            />
          ))}
          {uploads.map(({ key, name, cancel }) => (
            <FileChip key={key} name={name} isUploading onRemove={cancel} />
          ))}
        </ul>
      )}
      <div className="composer-bar row">
        <IconButton small icon={Paperclip} label="Attach files" onClick={() => picker.current?.click()} />
        <input
          ref={picker}
          type="file"
          multiple
          hidden
          onChange={({ target }) => {
            attachFiles(room.id, [...(target.files ?? [])]);
            target.value = "";
          }}
        />
        {excess > 0 ? (
          <span className="forecast grow toned" data-tone="bad" role="alert">
            {excess.toLocaleString("en")} over the limit of {limits.text_characters.toLocaleString("en")}{" "}
            characters. Attach it as a file.
          </span>
        ) : content || answering ? (
          <Forecast
            {...addressees}
            found={found}
            {...(completionAt(text, text.length, others) && NO_DOUBTS)}
          />
        ) : (
          <span className="grow" />
        )}
        <Button small variant="primary" icon={SendHorizontal} disabled={!canSend} onClick={submit}>
          {content && found.length === 0 ? "Send note" : "Send"}
        </Button>
      </div>
    </div>
  );
}

/** The composer, under its children. Files can be dropped anywhere on either. */
export function Composer({ children, ...callbacks }: Callbacks & { children: ReactNode }): ReactElement {
  const { room } = useRoom();
  const [isDragging, setDragging] = useState(false);
  const isOpen = room.status === "active";

  function onDrag(event: DragEvent): void {
    if (!isOpen || !event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    setDragging(event.type === "dragover");
    if (event.type === "drop") attachFiles(room.id, [...event.dataTransfer.files]);
  }

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: the Attach button does the same by keyboard
    <div className="conversation" onDragOver={onDrag} onDragLeave={onDrag} onDrop={onDrag}>
      {children}
      <div className="composer">
        <UnsentList roomId={room.id} />
        {isOpen ? (
          <ComposerBox {...callbacks} />
        ) : (
          <Notice icon={Archive}>This room is archived. It can be read, but takes no new messages.</Notice>
        )}
      </div>
      {isDragging && (
        <div className="drop-target row">
          <Upload /> Drop to attach
        </div>
      )}
    </div>
  );
}
