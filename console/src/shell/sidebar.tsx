import { KeyRound, Search, X } from "lucide-react";
import type { ReactElement, ReactNode } from "react";
import { AccountMenu } from "../account/account-menu";
import { openPasswordDialog } from "../account/password";
import { useRoute } from "../data/queries";
import { useContactRequests, useInbox } from "../data/workspace";
import { RoomList } from "../rooms/room-list";
import { IconButton } from "../ui/button";
import { classes } from "../ui/style";
import { DRAWER_ID, setDrawer, useDrawer } from "./drawer";
import logo from "./logo.svg";
import { Count, NavLink } from "./nav-link";
import { openPalette, PALETTE_SHORTCUT } from "./palette";
import { useScreens } from "./screens";
import "./sidebar.css";

export function Sidebar(): ReactElement {
  const hasNoPassword = useRoute("GET /me/password").data?.is_set === false;
  const counts: Record<string, ReactNode> = {
    "/inbox": <Count urgent of={useInbox().data?.length} meaning="waiting" />,
    "/contacts": <Count of={useContactRequests().data?.length} meaning="asking" />,
  };
  return (
    <nav
      id={DRAWER_ID}
      className={classes("sidebar", useDrawer() && "open")}
      aria-label="Workspace"
      tabIndex={-1}
      onKeyDown={(event) => event.key === "Escape" && !event.defaultPrevented && setDrawer(false)}
    >
      <div className="brand row">
        <img src={logo} alt="" width={22} height={22} />
        <strong className="grow">Bandstand</strong>
        <IconButton
          className="narrow-only"
          icon={X}
          label="Close navigation"
          onClick={() => setDrawer(false)}
        />
      </div>
      <button type="button" className="nav-item finder" onClick={openPalette}>
        <Search />
        <span className="grow">Search</span>
        <kbd className="wide-only">{PALETTE_SHORTCUT}</kbd>
      </button>
      <div className="places">
        {useScreens().map((screen) => (
          <NavLink key={screen.path} {...screen}>
            {counts[screen.path]}
          </NavLink>
        ))}
        <RoomList />
      </div>
      {hasNoPassword && (
        <button type="button" className="nav-item" onClick={openPasswordDialog}>
          <KeyRound />
          Set a password
        </button>
      )}
      <AccountMenu />
    </nav>
  );
}
