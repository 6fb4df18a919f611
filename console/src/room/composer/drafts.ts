import type { Attachment } from "bandstand/client";
import { create } from "zustand";
import { createJSONStorage, persist, type StateStorage } from "zustand/middleware";
import type { NewMessage } from "#contract/messages";
import { toast } from "../../ui/toast";

export interface Answering {
  id: string;
  agentId: string;
  question: string;
}

export interface Draft {
  text: string;
  files: Attachment[];
  answering?: Answering | undefined;
}

/** A message that the server has not acknowledged. */
export interface Outgoing {
  /** Its idempotency key, so that sending it again after a lost reply posts it once. */
  key: string;
  roomId: string;
  draft: Draft;
  message: NewMessage;
}

interface Unsent {
  ownerId?: string;
  drafts: Record<string, Draft>;
  outbox: Outgoing[];
}

const STORAGE_KEY = "bandstand-unsent";
const EMPTY_DRAFT: Draft = { text: "", files: [] };

const storage: StateStorage = {
  getItem: (key) => localStorage.getItem(key),
  removeItem: (key) => localStorage.removeItem(key),
  setItem(key, value) {
    try {
      localStorage.setItem(key, value);
    } catch {
      // A full store must not stop a message from being sent.
      toast("The browser has no room to keep this draft. It is lost if you reload.", "bad");
    }
  },
};

/** Everything typed but not yet on the server. It outlives a reload, and all tabs share it. */
export const useUnsent = create<Unsent>()(
  persist(() => ({ drafts: {}, outbox: [] }) as Unsent, {
    name: STORAGE_KEY,
    storage: createJSONStorage(() => storage),
  }),
);

addEventListener("storage", ({ key }) => key === STORAGE_KEY && useUnsent.persist.rehydrate());

/** Drops what anyone else left in this browser, and what signing out has erased from its storage. */
export function keepUnsentOf(ownerId: string): void {
  const isErased = localStorage.getItem(STORAGE_KEY) === null;
  if (isErased || useUnsent.getState().ownerId !== ownerId)
    useUnsent.setState({ ownerId, drafts: {}, outbox: [] });
}

export const useDraft = (roomId: string): Draft => useUnsent(({ drafts }) => drafts[roomId] ?? EMPTY_DRAFT);

export function changeDraft(roomId: string, change: (draft: Draft) => Partial<Draft>): void {
  useUnsent.setState(({ drafts: { [roomId]: before = EMPTY_DRAFT, ...others } }) => {
    const draft = { ...before, ...change(before) };
    const isEmpty = draft.text === "" && draft.files.length === 0 && !draft.answering;
    return { drafts: isEmpty ? others : { ...others, [roomId]: draft } };
  });
}

/** Starts a message to someone, perhaps as the answer to their question. */
export function addressDraft(roomId: string, handle: string, answering?: Answering): void {
  changeDraft(roomId, (draft) => ({
    text: answering || draft.text.includes(`@${handle} `) ? draft.text : `@${handle} ${draft.text}`,
    answering: answering ?? draft.answering,
  }));
}
