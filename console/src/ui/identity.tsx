import type { ReactElement, ReactNode } from "react";
import { Avatar, type Face } from "./avatar";

interface IdentityProps {
  of: Face & { handle: string };
  online?: boolean;
  /** Stand after the handle. */
  badges?: ReactNode;
  /** The second line. */
  children?: ReactNode;
}

/** Who a row of a list is about. */
export function Identity({ of, online, badges, children }: IdentityProps): ReactElement {
  return (
    <>
      <Avatar of={of} size={34} status={online ? "good" : undefined} />
      <span className="identity grow">
        <span className="byline">
          <strong className="truncate">{of.name}</strong>
          {of.name !== of.handle && <span className="truncate">@{of.handle}</span>}
          {online && <span className="visually-hidden">Online</span>}
          {badges}
        </span>
        {children && <span className="soft clamp">{children}</span>}
      </span>
    </>
  );
}
