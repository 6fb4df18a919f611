import type { Attachment } from "bandstand/client";
import { Download, FileText, FileX } from "lucide-react";
import { type ReactElement, type ReactNode, useState } from "react";
import { client } from "../../data/client";
import { Dialog, DialogBody, openDialog } from "../../ui/dialog";
import { formatBytes } from "../../ui/format";
import { useNow } from "../../ui/time";
import "./attachments.css";

function Lightbox({ file, url }: { file: Attachment; url: string }): ReactElement {
  return (
    <Dialog wide casual title={file.name}>
      <DialogBody>
        <img className="lightbox" src={url} alt={file.name} />
      </DialogBody>
      <div className="dialog-actions">
        <a className="button" href={url} download={file.name}>
          <Download />
          Download, {formatBytes(file.bytes)}
        </a>
      </div>
    </Dialog>
  );
}

function AttachedFile({ roomId, file }: { roomId: string; file: Attachment }): ReactElement {
  const input = { params: { chat_id: roomId, file_id: file.id } };
  const url = client.urlOf("GET /me/chats/{chat_id}/files/{file_id}", input);
  const hasExpired = useNow((now) => file.expires_at !== null && Date.parse(file.expires_at) <= now);
  const [isBroken, setBroken] = useState(false);
  if (file.has_thumb && !hasExpired && !isBroken) {
    return (
      <button
        type="button"
        className="thumbnail"
        title={file.name}
        onClick={() => openDialog(<Lightbox file={file} url={url} />)}
      >
        <img
          src={client.urlOf("GET /me/chats/{chat_id}/files/{file_id}/thumbnail", input)}
          alt={file.name}
          onError={() => setBroken(true)}
        />
      </button>
    );
  }
  return (
    <a className="file row" href={hasExpired ? undefined : url} download={file.name}>
      <span className="emblem" data-tone={hasExpired ? "neutral" : "accent"}>
        {hasExpired ? <FileX /> : <FileText />}
      </span>
      <span className="grow">
        <strong className="truncate">{file.name}</strong>
        <span className="faint">{hasExpired ? "No longer kept" : formatBytes(file.bytes)}</span>
      </span>
    </a>
  );
}

export function Attachments({ roomId, files }: { roomId: string; files: Attachment[] }): ReactNode {
  if (files.length === 0) return null;
  return (
    <div className="attachments row wrap">
      {files.map((file) => (
        <AttachedFile key={file.id} roomId={roomId} file={file} />
      ))}
    </div>
  );
}
