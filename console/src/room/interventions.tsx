import { Play, RotateCw, SkipForward } from "lucide-react";
import type { ReactElement } from "react";
import { client } from "../data/client";
import { ActionButton } from "../ui/action-button";

interface Delivery {
  chat_id: string;
  /** The message's. */
  id: string;
  agent_id: string;
}

const WAYS = { retry: { icon: RotateCw, label: "Retry" }, skip: { icon: SkipForward, label: "Skip" } };

interface SettleProps {
  way: keyof typeof WAYS;
  delivery: Delivery;
  onSettled?(): void;
}

export function SettleButton({ way, delivery: params, onSettled }: SettleProps): ReactElement {
  const { icon, label } = WAYS[way];
  const settle = (): Promise<void> =>
    client
      .request(`POST /me/chats/{chat_id}/messages/{id}/deliveries/{agent_id}/${way}`, { params })
      .then(onSettled);
  return (
    <ActionButton icon={icon} request={settle}>
      {label}
    </ActionButton>
  );
}

export function ReleaseButton({ roomId: id }: { roomId: string }): ReactElement {
  return (
    <ActionButton
      icon={Play}
      request={() => client.request("POST /me/chats/{id}/release", { params: { id } })}
    >
      Release
    </ActionButton>
  );
}
