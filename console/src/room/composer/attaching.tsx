import { FileText, Paperclip, Upload, X } from "lucide-react";
import {
  type ComponentProps,
  type DragEvent,
  type ReactElement,
  type ReactNode,
  useRef,
  useState,
} from "react";
import { IconButton, Spinner } from "../../ui/button";
import { useRoom } from "../room-context";
import { changeDraft, useDraft } from "./drafts";
import { attachFiles, useUploads } from "./uploads";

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

/** The files of a room's draft, and those still on their way to it. */
export function FileChips({ roomId }: { roomId: string }): ReactNode {
  const { files } = useDraft(roomId);
  const uploads = useUploads(roomId);
  if (files.length + uploads.length === 0) return null;
  const remove = (fileId: string): void =>
    changeDraft(roomId, (draft) => ({ files: draft.files.filter(({ id }) => id !== fileId) }));
  return (
    <ul className="file-chips row wrap" aria-label="Attachments">
      {files.map(({ id, name }) => (
        <FileChip key={id} name={name} onRemove={() => remove(id)} />
      ))}
      {uploads.map(({ key, name, cancel }) => (
        <FileChip key={key} name={name} isUploading onRemove={cancel} />
      ))}
    </ul>
  );
}

export function AttachButton({ roomId }: { roomId: string }): ReactElement {
  const picker = useRef<HTMLInputElement>(null);
  return (
    <>
      <IconButton small icon={Paperclip} label="Attach files" onClick={() => picker.current?.click()} />
      <input
        ref={picker}
        type="file"
        multiple
        hidden
        onChange={({ target }) => {
          attachFiles(roomId, [...(target.files ?? [])]);
          target.value = "";
        }}
      />
    </>
  );
}

/** Files that are dropped anywhere on it go to the room's draft. */
export function DropArea({ children, ...rest }: ComponentProps<"div">): ReactElement {
  const { room } = useRoom();
  const [isDragging, setDragging] = useState(false);

  function onDrag(event: DragEvent): void {
    if (room.status !== "active" || !event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    setDragging(event.type === "dragover");
    if (event.type === "drop") attachFiles(room.id, [...event.dataTransfer.files]);
  }

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: the Attach button does the same by keyboard
    <div {...rest} onDragOver={onDrag} onDragLeave={onDrag} onDrop={onDrag}>
      {children}
      {isDragging && (
        <div className="drop-target row">
          <Upload /> Drop to attach
        </div>
      )}
    </div>
  );
}
