import { Archive, CornerDownRight, SendHorizontal, X } from "lucide-react";
import type { ReactElement } from "react";
import { limits } from "#contract/limits";
import { useMe } from "../../data/session";
import { Button, IconButton } from "../../ui/button";
import { Notice } from "../../ui/states";
import { isAgent, isPresent, useRoom } from "../room-context";
import { completionAt, findAddressees } from "./addressing";
import { AttachButton, FileChips } from "./attaching";
import { changeDraft, useDraft } from "./drafts";
import { Forecast } from "./forecast";
import { MentionInput } from "./mention-input";
import { send } from "./outbox";
import { UnsentList } from "./unsent-list";
import { attachFiles, useUploads } from "./uploads";
import "./composer.css";

interface Callbacks {
  onSend(): void;
  onEditLast(): void;
}

function ComposerBox({ onSend, onEditLast }: Callbacks): ReactElement {
  const me = useMe();
  const { room, participants } = useRoom();
  const draft = useDraft(room.id);
  const uploads = useUploads(room.id);
  const { text, files, answering } = draft;
  const others = participants
    .filter((each) => isPresent(each) && each.id !== me.id)
    .sort((a, b) => Number(isAgent(b)) - Number(isAgent(a)));
  const { ids, doubt } = findAddressees(text, participants);
  const found = others.filter(({ id }) => ids.has(id) || id === answering?.agentId);
  // A handle that is still being typed is not yet a mistake.
  const isCompleting = completionAt(text, text.length, others) !== undefined;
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
      <FileChips roomId={room.id} />
      <div className="composer-bar row">
        <AttachButton roomId={room.id} />
        {excess > 0 ? (
          <span className="forecast grow toned" data-tone="bad" role="alert">
            {excess.toLocaleString("en")} over the limit of {limits.text_characters.toLocaleString("en")}{" "}
            characters. Attach it as a file.
          </span>
        ) : content || answering ? (
          <Forecast found={found} doubt={isCompleting ? undefined : doubt} />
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

export function Composer(callbacks: Callbacks): ReactElement {
  const { room } = useRoom();
  return (
    <div className="composer">
      <UnsentList roomId={room.id} />
      {room.status === "active" ? (
        <ComposerBox {...callbacks} />
      ) : (
        <Notice icon={Archive}>This room is archived. It can be read, but takes no new messages.</Notice>
      )}
    </div>
  );
}
