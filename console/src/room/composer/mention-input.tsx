import { type ClipboardEvent, type KeyboardEvent, type ReactElement, useId, useRef, useState } from "react";
import { flushSync } from "react-dom";
import TextareaAutosize from "react-textarea-autosize";
import type { ParticipantDetails } from "#contract/rooms";
import { Avatar } from "../../ui/avatar";
import { isComposing, isSendKey } from "../../ui/keys";
import { presenceTone } from "../people/agent-state";
import { completionAt } from "./addressing";
import { COMPOSER_ID } from "./focus";

interface Props {
  text: string;
  placeholder: string;
  candidates: ParticipantDetails[];
  onChange(text: string): void;
  onSubmit(): void;
  onEditLast(): void;
  onFiles(files: File[]): void;
}

/** The composer's text box, with `@` completion. */
export function MentionInput({
  text,
  placeholder,
  candidates,
  onChange,
  onSubmit,
  onEditLast,
  onFiles,
}: Props): ReactElement {
  const input = useRef<HTMLTextAreaElement>(null);
  const listId = useId();
  const [caret, setCaret] = useState<number>();
  const [chosen, setChosen] = useState(0);
  const [dismissedAt, setDismissedAt] = useState<number>();
  const offered = caret === undefined ? undefined : completionAt(text, caret, candidates);
  const completion = offered?.start === dismissedAt ? undefined : offered;
  const active = completion?.options[chosen % completion.options.length];

  function complete({ handle }: ParticipantDetails): void {
    const head = `${text.slice(0, completion?.start)}@${handle} `;
    flushSync(() => onChange(head + text.slice(caret).replace(/^ /, "")));
    input.current?.setSelectionRange(head.length, head.length);
    setCaret(head.length);
  }

  function actionFor(event: KeyboardEvent): (() => void) | undefined {
    const { key, shiftKey } = event;
    if (completion && active && !shiftKey) {
      const { length } = completion.options;
      if (key === "ArrowDown") return () => setChosen((chosen + 1) % length);
      if (key === "ArrowUp") return () => setChosen((chosen + length - 1) % length);
      if (key === "Enter" || key === "Tab") return () => complete(active);
      if (key === "Escape") return () => setDismissedAt(completion.start);
    }
    if (isSendKey(event)) return onSubmit;
    return key === "ArrowUp" && text === "" ? onEditLast : undefined;
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (isComposing(event)) return;
    const action = actionFor(event);
    if (action) event.preventDefault();
    action?.();
  }

  function onPaste(event: ClipboardEvent): void {
    const { files, types } = event.clipboardData;
    // Spreadsheets and word processors add a picture of the text that was copied.
    if (files.length === 0 || (types.includes("text/html") && types.includes("text/plain"))) return;
    event.preventDefault();
    onFiles([...files]);
  }

  return (
    <>
      {completion && (
        <div id={listId} className="floating menu completions" role="listbox" aria-label="Participants">
          {completion.options.map((option) => (
            <div
              key={option.id}
              id={`${listId}-${option.id}`}
              className="menu-item"
              role="option"
              tabIndex={-1}
              aria-selected={option === active}
              onMouseDown={(event) => {
                event.preventDefault();
                complete(option);
              }}
            >
              <Avatar of={option} size={22} status={presenceTone(option)} />
              <strong className="truncate">{option.name}</strong>
              <span className="faint grow truncate">@{option.handle}</span>
              {option.connection_status === "disconnected" && <span className="faint">offline</span>}
            </div>
          ))}
        </div>
      )}
      <TextareaAutosize
        ref={input}
        id={COMPOSER_ID}
        dir="auto"
        maxRows={12}
        value={text}
        placeholder={placeholder}
        aria-label="Message"
        aria-autocomplete="list"
        aria-controls={completion && listId}
        aria-activedescendant={active && `${listId}-${active.id}`}
        onChange={({ target }) => {
          onChange(target.value);
          setCaret(target.selectionStart);
          setChosen(0);
          if (target.value[dismissedAt ?? 0] !== "@") setDismissedAt(undefined);
        }}
        onSelect={({ currentTarget }) => setCaret(currentTarget.selectionStart)}
        onBlur={() => setCaret(undefined)}
        onKeyDown={onKeyDown}
        onPaste={onPaste}
      />
    </>
  );
}
