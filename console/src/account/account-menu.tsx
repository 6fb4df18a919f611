import { BookOpen, ChevronsUpDown, LogOut, Settings } from "lucide-react";
import type { ReactElement } from "react";
import { navigate } from "wouter/use-browser-location";
import { useAction, useRoute } from "../data/queries";
import { signOut, useMe } from "../data/session";
import { useUnsent } from "../room/composer/drafts";
import { setDrawer } from "../shell/drawer";
import { Avatar } from "../ui/avatar";
import { confirmThen } from "../ui/dialog";
import { Menu, MenuItem, MenuSeparator } from "../ui/menu";

async function leave(): Promise<void> {
  await signOut();
  useUnsent.persist.clearStorage();
  setDrawer(false);
  navigate("/");
}

function confirmSignOut(): void {
  confirmThen({
    title: "Sign out without a password?",
    warning: "You have not set a password, so you will need a new sign-in link to come back.",
    action: "Sign out",
    onSubmit: leave,
  });
}

function openSettings(): void {
  setDrawer(false);
  navigate("/settings");
}

export function AccountMenu(): ReactElement {
  const { first_name, last_name, handle } = useMe();
  const name = [first_name, last_name].filter(Boolean).join(" ") || handle;
  const hasPassword = useRoute("GET /me/password").data?.is_set;
  const { run } = useAction();
  const trigger = (
    <button type="button" className="nav-item account">
      <Avatar of={{ name }} size={26} />
      <span className="grow">
        <span className="visually-hidden">Account of </span>
        <span className="truncate">{name}</span>
        {name !== handle && <span className="faint truncate">@{handle}</span>}
      </span>
      <ChevronsUpDown />
    </button>
  );
  return (
    <Menu trigger={trigger} align="start">
      <MenuItem icon={Settings} onSelect={openSettings}>
        Settings
      </MenuItem>
      <MenuItem icon={BookOpen} onSelect={() => open("/docs", "_blank", "noopener")}>
        API reference
      </MenuItem>
      <MenuSeparator />
      <MenuItem icon={LogOut} onSelect={() => (hasPassword === false ? confirmSignOut() : run(leave))}>
        Sign out
      </MenuItem>
    </Menu>
  );
}
