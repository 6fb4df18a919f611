import { flushSync } from "react-dom";
import { create } from "zustand";

export const DRAWER_ID = "navigation";
export const DRAWER_BUTTON_ID = "open-navigation";

/** Whether the sidebar is shown on a narrow screen, where it covers the page. */
export const useDrawer = create<boolean>(() => false);

export function setDrawer(isOpen: boolean): void {
  if (useDrawer.getState() === isOpen) return;
  // What is hidden or inert cannot take the focus.
  flushSync(() => useDrawer.setState(isOpen, true));
  document.getElementById(isOpen ? DRAWER_ID : DRAWER_BUTTON_ID)?.focus();
}

matchMedia("(width < 760px)").addEventListener("change", () => setDrawer(false));
