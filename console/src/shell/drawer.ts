import { create } from "zustand";

/** Whether the sidebar is shown on a narrow screen, where it covers the page. */
export const useDrawer = create<boolean>(() => false);

export const setDrawer = (isOpen: boolean): void => useDrawer.setState(isOpen, true);
