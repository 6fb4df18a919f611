import { ArrowLeft, X } from "lucide-react";
import { type ReactElement, type ReactNode, useEffect, useRef } from "react";
import { useLocation } from "wouter";
import { IconButton } from "../ui/button";

interface Props {
  title: string;
  closesTo: string;
  back?: { to: string; label: string };
  actions?: ReactNode;
  children: ReactNode;
}

/** Stands beside the room's main view, or covers it on a narrow screen. */
export function Panel({ title, closesTo, back, actions, children }: Props): ReactElement {
  const [, navigate] = useLocation();
  const panel = useRef<HTMLElement>(null);
  useEffect(() => {
    const opener = document.activeElement as HTMLElement | null;
    panel.current?.focus();
    return () => {
      if (document.activeElement !== document.body) return;
      // The opener may have stood in another panel, which this one replaced.
      const tab = document.querySelector<HTMLElement>(".room-tabs [aria-current=page]");
      (opener?.isConnected && opener !== document.body ? opener : tab)?.focus();
    };
  }, []);
  return (
    <section
      ref={panel}
      className="room-panel"
      aria-label={title}
      tabIndex={-1}
      // A menu takes Escape for itself.
      onKeyDown={({ key, defaultPrevented }) => key === "Escape" && !defaultPrevented && navigate(closesTo)}
    >
      <div className="panel-head row">
        {back && <IconButton small icon={ArrowLeft} label={back.label} onClick={() => navigate(back.to)} />}
        <h2 className="grow truncate">{title}</h2>
        {actions}
        <IconButton small icon={X} label="Close the panel" onClick={() => navigate(closesTo)} />
      </div>
      <div className="panel-body stack">{children}</div>
    </section>
  );
}

export function PanelSection({ title, children }: { title: string; children: ReactNode }): ReactElement {
  return (
    <div className="stack tight">
      <h3 className="eyebrow">{title}</h3>
      {children}
    </div>
  );
}
