import { Bot, Brain, Compass, Contact, Inbox, type LucideIcon, Users } from "lucide-react";
import { useMe } from "../data/session";

interface Screen {
  path: string;
  name: string;
  icon: LucideIcon;
}

const FOR_EVERYONE: Screen[] = [
  { path: "/inbox", name: "Inbox", icon: Inbox },
  { path: "/agents", name: "Agents", icon: Bot },
  { path: "/contacts", name: "Contacts", icon: Contact },
  { path: "/directory", name: "Directory", icon: Compass },
  { path: "/memories", name: "Memories", icon: Brain },
];

export function useScreens(): Screen[] {
  return useMe().role === "admin"
    ? [...FOR_EVERYONE, { path: "/people", name: "People", icon: Users }]
    : FOR_EVERYONE;
}
