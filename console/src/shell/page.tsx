import { Menu } from "lucide-react";
import type { ReactElement, ReactNode } from "react";
import { useInbox } from "../data/workspace";
import { IconButton } from "../ui/button";
import { classes } from "../ui/style";
import { DRAWER_BUTTON_ID, setDrawer } from "./drawer";
import "./page.css";

interface HeaderProps {
  /** The heading, and the name of the browser's tab. */
  title: string;
  /** Stands at the right of the heading. */
  children?: ReactNode;
}

export function PageHeader({ title, children }: HeaderProps): ReactElement {
  const waiting = useInbox().data?.length ?? 0;
  return (
    <header className="page-header">
      <title>{`${waiting > 0 ? `(${waiting}) ` : ""}${title} · Bandstand`}</title>
      <IconButton
        id={DRAWER_BUTTON_ID}
        className={classes("narrow-only", waiting > 0 && "flagged")}
        icon={Menu}
        label="Open navigation"
        onClick={() => setDrawer(true)}
      />
      <h1 className="truncate">{title}</h1>
      <div className="row">{children}</div>
    </header>
  );
}

interface TitledProps {
  title: string;
  actions?: ReactNode;
  children: ReactNode;
}

/** A screen of one scrolling column. */
export function Page({ title, actions, children }: TitledProps): ReactElement {
  return (
    <>
      <PageHeader title={title}>{actions}</PageHeader>
      <div className="page">
        <div className="column">{children}</div>
      </div>
    </>
  );
}

export function Section({ title, hint, actions, children }: TitledProps & { hint?: string }): ReactElement {
  return (
    <section className="section" aria-label={title}>
      <header className="row">
        <div className="grow">
          <h2>{title}</h2>
          {hint && <p className="faint">{hint}</p>}
        </div>
        {actions}
      </header>
      {children}
    </section>
  );
}
