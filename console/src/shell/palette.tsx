import { Command } from "cmdk";
import { Archive, Bot, FileUp, Hash, type LucideIcon, Plus, Search, Settings } from "lucide-react";
import { type ReactElement, useEffect, useState } from "react";
import { navigate } from "wouter/use-browser-location";
import { openNewAgent } from "../agents/new-agent";
import { useAgents, useRooms } from "../data/workspace";
import { roomPath } from "../room/paths";
import { openImport } from "../rooms/import-room";
import { openNewRoom } from "../rooms/new-room";
import { closeDialog, Dialog, openDialog } from "../ui/dialog";
import { matches } from "../ui/matching";
import { setDrawer } from "./drawer";
import { useScreens } from "./screens";

interface Choice {
  id: string;
  name: string;
  icon: LucideIcon;
  act(): void;
}

const SHOWN_PER_GROUP = 7;
const isApple = /Mac|iPhone|iPad/.test(navigator.userAgent);
export const PALETTE_SHORTCUT = isApple ? "⌘K" : "Ctrl K";

const place = (path: string, name: string, icon: LucideIcon): Choice => ({
  id: path,
  name,
  icon,
  act: () => navigate(path),
});

function useChoices(typed: string): [heading: string, choices: Choice[]][] {
  const all = {
    Rooms: (useRooms().data ?? []).map(({ id, title, status }) =>
      place(roomPath(id), title, status === "archived" ? Archive : Hash),
    ),
    Agents: (useAgents().data ?? []).map(({ id, name }) => place(`/agents/${id}`, name, Bot)),
    "Go to": [
      ...useScreens().map(({ path, name, icon }) => place(path, name, icon)),
      place("/settings", "Settings", Settings),
    ],
    Create: [
      { id: "room", name: "New room", icon: Plus, act: () => openNewRoom() },
      { id: "agent", name: "New agent", icon: Plus, act: openNewAgent },
      { id: "import", name: "Import a room", icon: FileUp, act: openImport },
    ],
  };
  const search = place(
    `/search?${new URLSearchParams({ q: typed })}`,
    typed ? `Search messages for “${typed}”` : "Search messages",
    Search,
  );
  return [
    ...Object.entries(all).map(([heading, choices]): [string, Choice[]] => [
      heading,
      choices.filter(({ name }) => matches(typed, name)).slice(0, SHOWN_PER_GROUP),
    ]),
    ["Search", [search]],
  ];
}

function Palette(): ReactElement {
  const [typed, setTyped] = useState("");
  const groups = useChoices(typed.trim()).filter(([, choices]) => choices.length > 0);
  function choose({ act }: Choice): void {
    closeDialog();
    setDrawer(false);
    act();
  }
  return (
    <Dialog title="Search or jump to" bare casual wide>
      <Command className="palette" label="Search or jump to" shouldFilter={false} vimBindings={false} loop>
        <div className="row">
          <Search />
          <Command.Input
            value={typed}
            onValueChange={setTyped}
            placeholder="Search, or jump to a room or agent"
          />
        </div>
        <Command.List>
          {groups.map(([heading, choices]) => (
            <Command.Group key={heading} heading={heading}>
              {choices.map((choice) => (
                <Command.Item
                  key={choice.id}
                  className="menu-item"
                  value={choice.id}
                  onSelect={() => choose(choice)}
                >
                  <choice.icon />
                  <span className="truncate">{choice.name}</span>
                </Command.Item>
              ))}
            </Command.Group>
          ))}
        </Command.List>
      </Command>
    </Dialog>
  );
}

export const openPalette = (): void => openDialog(<Palette />);

export function usePaletteShortcut(): void {
  useEffect(() => {
    function open(event: KeyboardEvent): void {
      if (event.key !== "k" || !(isApple ? event.metaKey : event.ctrlKey)) return;
      event.preventDefault();
      // An open dialog may hold typed text, or a key that is shown once.
      if (!document.querySelector("dialog")) openPalette();
    }
    addEventListener("keydown", open);
    return () => removeEventListener("keydown", open);
  }, []);
}
