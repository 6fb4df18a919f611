import type { LucideIcon } from "lucide-react";
import type { ReactElement, ReactNode } from "react";
import { Link, useRoute } from "wouter";
import { classes } from "../ui/style";
import { setDrawer } from "./drawer";

interface NavLinkProps {
  path: string;
  name: string;
  icon: LucideIcon;
  unread?: boolean;
  children?: ReactNode;
}

export function NavLink({ path, name, icon: Icon, unread, children }: NavLinkProps): ReactElement {
  const [isCurrent] = useRoute(`${path}/*?`);
  return (
    <Link
      href={path}
      className={classes("nav-item", unread && "unread")}
      aria-current={isCurrent ? "page" : undefined}
      onClick={() => setDrawer(false)}
    >
      <Icon />
      <span className="grow truncate">{name}</span>
      {children}
    </Link>
  );
}

/** `meaning` follows the number for a screen reader. */
export function Count({
  of,
  meaning,
  urgent,
}: {
  of: number | undefined;
  meaning: string;
  urgent?: boolean;
}): ReactNode {
  if (!of) return null;
  return (
    <span className={classes("count", urgent && "urgent")}>
      {of > 99 ? "99+" : of}
      <span className="visually-hidden"> {meaning}</span>
    </span>
  );
}
