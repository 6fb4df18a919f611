import { Bell } from "lucide-react";
import { type ReactElement, type ReactNode, useEffect, useRef } from "react";
import { navigate } from "wouter/use-browser-location";
import { usePreferences } from "../account/preferences";
import { useAction } from "../data/queries";
import { useInbox } from "../data/workspace";
import { Button } from "../ui/button";
import { Toggle } from "../ui/form";

const isOffered = isSecureContext && "Notification" in window;

const useNotifies = (): boolean =>
  usePreferences().notifies && isOffered && Notification.permission === "granted";

function notify(title: string, options: NotificationOptions): void {
  const shown = new Notification(title, options);
  shown.onclick = () => {
    focus();
    navigate("/inbox");
    shown.close();
  };
}

async function turnOn(): Promise<void> {
  if ((await Notification.requestPermission()) !== "granted")
    throw new Error("The browser blocks notifications from this site. Allow them in its site settings.");
  // Some phones grant the permission and then refuse to show one, which is best found out now.
  notify("Notifications are on", { body: "You will hear when something needs you." });
  usePreferences.setState({ notifies: true });
}

/** A night's items must not all pop up when the connection comes back. */
const MOST_AT_ONCE = 5;

/** It follows the list and not the events, so an item that came while the socket was down counts too. */
export function useInboxNotifications(): void {
  const notifies = useNotifies();
  const items = useInbox().data;
  const known = useRef<Set<string>>(undefined);
  useEffect(() => {
    if (!items) return;
    const before = known.current;
    known.current = new Set(items.map(({ id }) => id));
    if (!before || !notifies || document.hasFocus()) return;
    const added = items.filter(({ id }) => !before.has(id)).slice(0, MOST_AT_ONCE);
    // The tag makes one notification of those that several tabs show.
    for (const { id, room_title, text } of added) notify(room_title, { body: text, tag: id });
  }, [items, notifies]);
}

export function NotificationToggle(): ReactElement {
  const { run } = useAction();
  return (
    <Toggle
      label="Notifications"
      hint={
        isOffered
          ? "For each new inbox item, while the console is open in the background."
          : "This browser does not offer them here. They need HTTPS or localhost."
      }
      checked={useNotifies()}
      disabled={!isOffered}
      onChange={({ target }) => (target.checked ? run(turnOn) : usePreferences.setState({ notifies: false }))}
    />
  );
}

export function NotifyMeButton(): ReactNode {
  const { run } = useAction();
  if (useNotifies() || !isOffered) return null;
  return (
    <Button variant="ghost" icon={Bell} onClick={() => run(turnOn)}>
      Notify me
    </Button>
  );
}
