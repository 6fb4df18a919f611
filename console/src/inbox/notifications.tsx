import { Bell } from "lucide-react";
import type { ReactElement, ReactNode } from "react";
import { navigate } from "wouter/use-browser-location";
import { usePreferences } from "../account/preferences";
import { useAction } from "../data/queries";
import { useMe, useTopic } from "../data/session";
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

export function useInboxNotifications(): void {
  const notifies = useNotifies();
  useTopic("user_inbox", useMe().id, {
    item_added({ id, room_title, text }) {
      // The tag makes one notification of those that several tabs show.
      if (notifies && !document.hasFocus()) notify(room_title, { body: text, tag: id });
    },
  });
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
