import { create } from "zustand";
import { limits } from "#contract/limits";
import { client } from "../../data/client";
import { explain } from "../../data/errors";
import { formatBytes } from "../../ui/format";
import { randomKey } from "../../ui/random-key";
import { toast } from "../../ui/toast";
import { changeDraft, useUnsent } from "./drafts";

interface Upload {
  key: string;
  roomId: string;
  name: string;
  cancel(): void;
}

/** Uploads go on when the reader turns to another room, and end up in the draft that they began in. */
const useAllUploads = create<Upload[]>(() => []);

const inRoom = (uploads: Upload[], roomId: string): Upload[] =>
  uploads.filter((each) => each.roomId === roomId);

export const useUploads = (roomId: string): Upload[] => inRoom(useAllUploads(), roomId);

async function upload(roomId: string, file: File): Promise<void> {
  const interest = new AbortController();
  const entry = { key: randomKey(), roomId, name: file.name, cancel: () => interest.abort() };
  useAllUploads.setState((all) => [...all, entry], true);
  try {
    const { data } = await client.request("PUT /me/chats/{chat_id}/files", {
      params: { chat_id: roomId },
      headers: {
        "content-type": "application/octet-stream",
        "x-file-name": encodeURIComponent(file.name.toWellFormed()),
      },
      body: file,
      signal: interest.signal,
    });
    changeDraft(roomId, ({ files }) => ({ files: [...files.filter(({ id }) => id !== data.id), data] }));
  } catch (error) {
    if (!interest.signal.aborted) toast(`${file.name} was not attached. ${explain(error)}`, "bad");
  } finally {
    useAllUploads.setState((all) => all.filter((other) => other !== entry), true);
  }
}

export function attachFiles(roomId: string, files: File[]): void {
  for (const file of files) {
    const count =
      (useUnsent.getState().drafts[roomId]?.files.length ?? 0) +
      inRoom(useAllUploads.getState(), roomId).length;
    if (count >= limits.attachments_per_message) {
      toast(
        `A message takes up to ${limits.attachments_per_message} files, so ${file.name} and any after it were left out.`,
        "bad",
      );
      return;
    }
    if (file.size > limits.file_bytes)
      toast(`${file.name} is larger than the limit of ${formatBytes(limits.file_bytes)}.`, "bad");
    else void upload(roomId, file);
  }
}
