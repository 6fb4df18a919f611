import { create } from "zustand";

/** What the reader has opened. It lives outside the lines, which unmount as they scroll out of view. */
const useOpened = create<Record<string, boolean>>(() => ({}));

export function useDisclosure(key: string, openByDefault = false): [isOpen: boolean, toggle: () => void] {
  const isOpen = useOpened((opened) => opened[key] ?? openByDefault);
  return [isOpen, () => useOpened.setState({ [key]: !isOpen })];
}
