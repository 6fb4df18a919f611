import type { KeyboardEvent } from "react";

/** Safari ends a composition before its Enter arrives, and marks that Enter with this code. */
const INPUT_METHOD_KEY = 229;

/** Whether the key belongs to an input method, such as the Enter that picks a Japanese word. */
export const isComposing = ({ nativeEvent, keyCode }: KeyboardEvent): boolean =>
  nativeEvent.isComposing || keyCode === INPUT_METHOD_KEY;
