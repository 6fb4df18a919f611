import { flushSync } from "react-dom";
import { navigate } from "wouter/use-browser-location";
import { roomPath } from "../paths";
import { type Answering, addressDraft } from "./drafts";

export const COMPOSER_ID = "composer";

const findComposer = (): HTMLTextAreaElement | null => document.querySelector(`#${COMPOSER_ID}`);

/** A browser would put the caret before a draft, where typing would break the mention that it begins with. */
export function focusComposer(): void {
  const composer = findComposer();
  composer?.setSelectionRange(composer.value.length, composer.value.length);
  composer?.focus();
}

/** Addresses the open room's draft, and takes the reader to it. */
export function writeTo(roomId: string, handle: string, answering?: Answering): void {
  flushSync(() => {
    addressDraft(roomId, handle, answering);
    if (!findComposer()?.checkVisibility({ visibilityProperty: true })) navigate(roomPath(roomId));
  });
  focusComposer();
}
