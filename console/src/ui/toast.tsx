import { CircleAlert, CircleCheck, X } from "lucide-react";
import type { ReactElement } from "react";
import { create } from "zustand";

type Kind = "good" | "bad";

const SHOWN_FOR: Record<Kind, number> = { good: 3000, bad: 9000 };

const useToasts = create<{ text: string; tone: Kind }[]>(() => []);

function dismiss(text: string): void {
  useToasts.setState((toasts) => toasts.filter((other) => other.text !== text), true);
}

export function toast(text: string, tone: Kind = "good"): void {
  dismiss(text);
  useToasts.setState((toasts) => [...toasts.slice(-2), { text, tone }], true);
  setTimeout(() => dismiss(text), SHOWN_FOR[tone]);
}

export function Toasts(): ReactElement {
  return (
    <div className="toasts" role="status">
      {useToasts().map(({ text, tone }) => (
        <div key={text} className="floating row" data-tone={tone}>
          {tone === "good" ? <CircleCheck className="toned" /> : <CircleAlert className="toned" />}
          <span className="grow">{text}</span>
          <button
            type="button"
            className="button ghost small icon"
            aria-label="Dismiss"
            onClick={() => dismiss(text)}
          >
            <X />
          </button>
        </div>
      ))}
    </div>
  );
}
