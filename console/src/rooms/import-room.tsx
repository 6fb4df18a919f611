import { FileJson, Upload } from "lucide-react";
import { type ReactElement, useState } from "react";
import { limits } from "#contract/limits";
import { client } from "../data/client";
import { FormDialog, openDialog } from "../ui/dialog";
import { formatBytes } from "../ui/format";
import { enterRoom } from "./new-room";

const LARGEST = formatBytes(limits.import_bytes);

async function importRoom(file: File | undefined): Promise<void> {
  if (!file) throw new Error("Choose a file first.");
  if (file.size > limits.import_bytes) throw new Error(`This file is larger than the limit of ${LARGEST}.`);
  const { data } = await client.request("POST /me/chats/import", {
    body: file,
    headers: { "content-type": "application/json" },
  });
  await enterRoom(data.id);
}

function ImportRoom(): ReactElement {
  const [file, setFile] = useState<File>();
  return (
    <FormDialog title="Import a room" action="Import" onSubmit={() => importRoom(file)}>
      <p className="soft">
        A JSON export from Bandstand or Band becomes a new room of yours. Its history keeps its names and
        times, and wakes nobody.
      </p>
      <div className="drop-zone">
        {file ? <FileJson /> : <Upload />}
        <strong>{file?.name ?? "Choose a file, or drop it here"}</strong>
        <span className="faint">{file ? formatBytes(file.size) : `Up to ${LARGEST}`}</span>
        <input
          type="file"
          accept=".json,application/json"
          aria-label="Exported file"
          onChange={(event) => setFile(event.target.files?.[0])}
        />
      </div>
    </FormDialog>
  );
}

export const openImport = (): void => openDialog(<ImportRoom />);
