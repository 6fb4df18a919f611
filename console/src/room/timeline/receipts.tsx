import type { Message } from "bandstand/client";
import type { ReactNode } from "react";
import { SettleButton } from "../interventions";
import { isPresent, useRoom } from "../room-context";
import { LOOKS, ReceiptChip } from "./receipt-chip";
import { type Receipt, receiptsOf } from "./receipt-state";
import "./receipts.css";

export function Receipts({ message }: { message: Message }): ReactNode {
  const { room, participants } = useRoom();
  const receipts = receiptsOf(message);
  if (receipts.length === 0) return null;

  function actionsFor({ agent, state }: Receipt): ReactNode {
    const isHere = participants.some((each) => each.id === agent.id && isPresent(each));
    if (!isHere || room.status === "archived" || state === "done" || state === "skipped") return null;
    const delivery = { chat_id: room.id, id: message.id, agent_id: agent.id };
    return (
      <div className="delivery-actions row">
        <SettleButton way="retry" delivery={delivery} />
        <SettleButton way="skip" delivery={delivery} />
      </div>
    );
  }

  return (
    <>
      <div className="receipts row wrap">
        {receipts.map((receipt) => (
          <ReceiptChip
            key={receipt.agent.id}
            message={message}
            receipt={receipt}
            actions={actionsFor(receipt)}
          />
        ))}
      </div>
      {receipts
        .filter(({ state }) => state === "failed" || state === "parked")
        .map((receipt) => (
          <div key={receipt.agent.id} className="failure row wrap" data-tone="bad">
            <span className="grow clamp">
              {receipts.length > 1 && `${receipt.agent.name}: `}
              {receipt.attempts.findLast(({ error }) => error)?.error ?? LOOKS[receipt.state].meaning}
            </span>
            {actionsFor(receipt)}
          </div>
        ))}
    </>
  );
}
