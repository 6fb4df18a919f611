import { CircleAlert, CircleCheck, X } from "lucide-react";
import type { ReactElement } from "react";
import { create } from "zustand";

type Kind = "good" | "bad";

const SHOWN_FOR: Record<Kind, number> = { good: 3000, bad: 9000 };

interface Toast {
  text: string;
  tone: Kind;
}

const useToasts = create<Toast[]>(() => []);

function dismiss(shown: Toast): void {
  useToasts.setState((toasts) => toasts.filter((other) => other !== shown), true);
}

export function toast(text: string, tone: Kind = "good"): void {
  const shown = { text, tone };
  useToasts.setState((toasts) => [...toasts.filter((other) => other.text !== text).slice(-2), shown], true);
  setTimeout(() => dismiss(shown), SHOWN_FOR[tone]);
}

export function Toasts(): ReactElement {
  return (
    <div className="toasts" role="status">
      {useToasts().map((shown) => (
        <div key={shown.text} className="floating row" data-tone={shown.tone}>
          {shown.tone === "good" ? <CircleCheck className="toned" /> : <CircleAlert className="toned" />}
          <span className="grow">{shown.text}</span>
          <button
            type="button"
            className="button ghost small icon"
            aria-label="Dismiss"
            onClick={() => dismiss(shown)}
          >
            <X />
          </button>
        </div>
      ))}
    </div>
  );
}
