import { PanelLeft } from "lucide-react";
import type { ReactElement, ReactNode } from "react";
import { IconButton } from "../ui/button";
import { setDrawer } from "./drawer";

interface HeaderProps {
  /** The heading, and the name of the browser's tab. */
  title: string;
  /** Stands at the right of the heading. */
  children?: ReactNode;
}

export function PageHeader({ title, children }: HeaderProps): ReactElement {
  return (
    <header className="page-header">
      <title>{`${title} · Bandstand`}</title>
      <IconButton
        className="narrow-only"
        icon={PanelLeft}
        label="Open navigation"
        onClick={() => setDrawer(true)}
      />
      <h1 className="truncate">{title}</h1>
      <div className="row">{children}</div>
    </header>
  );
}
