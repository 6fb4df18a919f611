import type { ReactElement, ReactNode } from "react";

/** A row of a card: what it is on the left, and its control on the right. */
export function Setting({
  name,
  hint,
  children,
}: {
  name: string;
  hint: string;
  children: ReactNode;
}): ReactElement {
  return (
    <li className="entry setting">
      <div className="grow">
        <strong>{name}</strong>
        <p className="faint">{hint}</p>
      </div>
      {children}
    </li>
  );
}
