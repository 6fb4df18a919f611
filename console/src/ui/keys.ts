import type { KeyboardEvent } from "react";

/** Safari ends a composition before its Enter arrives, and marks that Enter with this code. */
const INPUT_METHOD_KEY = 229;

/** Whether the key belongs to an input method, such as the Enter that picks a Japanese word. */
export const isComposing = ({ nativeEvent, keyCode }: KeyboardEvent): boolean =>
  nativeEvent.isComposing || keyCode === INPUT_METHOD_KEY;

export const hasKeyboard = (): boolean => matchMedia("(hover: hover)").matches;

/** A phone's keyboard has no Shift+Enter, so there Enter makes a new line. */
export function isSendKey(event: KeyboardEvent): boolean {
  const { key, shiftKey, ctrlKey, metaKey } = event;
  return key === "Enter" && !shiftKey && !isComposing(event) && (hasKeyboard() || ctrlKey || metaKey);
}
