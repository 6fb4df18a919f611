import { CircleAlert } from "lucide-react";
import { type ReactElement, Suspense, useEffect, useRef } from "react";
import { ErrorBoundary } from "react-error-boundary";
import { useLocation } from "wouter";
import { useConnection, useMe } from "../data/session";
import { useLiveWorkspace } from "../data/workspace";
import { useInboxNotifications } from "../inbox/notifications";
import { keepUnsentOf } from "../room/composer/drafts";
import { Button, Spinner } from "../ui/button";
import { closeDialog, DialogHost } from "../ui/dialog";
import { Empty, Skeleton } from "../ui/states";
import { setDrawer, useDrawer } from "./drawer";
import { Page } from "./page";
import { usePaletteShortcut } from "./palette";
import { Routes } from "./routes";
import { Sidebar } from "./sidebar";
import "./shell.css";

function OfflineBanner(): ReactElement {
  return (
    <div role="status">
      {useConnection() === "reconnecting" && (
        <p className="offline row">
          <Spinner />
          Reconnecting. What you see may be out of date.
        </p>
      )}
    </div>
  );
}

function Crashed(): ReactElement {
  const isOffline = useConnection() === "reconnecting";
  const wasOffline = useRef(false);
  useEffect(() => {
    // A browser never asks again for a script that it once failed to fetch.
    if (wasOffline.current && !isOffline) location.reload();
    wasOffline.current = isOffline;
  }, [isOffline]);
  return (
    <Page title="Something went wrong">
      <Empty
        icon={CircleAlert}
        tone="bad"
        title="This screen could not be shown"
        actions={<Button onClick={() => location.reload()}>Reload</Button>}
      >
        The server may be out of reach, or newer than this tab. Your drafts are kept.
      </Empty>
    </Page>
  );
}

export function Shell(): ReactElement {
  useLiveWorkspace();
  useInboxNotifications();
  usePaletteShortcut();
  const { id } = useMe();
  useEffect(() => keepUnsentOf(id), [id]);
  // What a dialog shows must not outlast the session.
  useEffect(() => closeDialog, []);
  const [path] = useLocation();
  const isCovered = useDrawer();
  const main = useRef<HTMLElement>(null);
  return (
    <div className="shell">
      <Button className="skip wide-only" onClick={() => main.current?.focus()}>
        Skip to the page
      </Button>
      <Sidebar />
      {isCovered && <div className="scrim" aria-hidden onClick={() => setDrawer(false)} />}
      <main ref={main} tabIndex={-1} inert={isCovered}>
        <OfflineBanner />
        <ErrorBoundary FallbackComponent={Crashed} resetKeys={[path]}>
          <Suspense fallback={<Skeleton />}>
            <Routes />
          </Suspense>
        </ErrorBoundary>
      </main>
      <DialogHost />
    </div>
  );
}
