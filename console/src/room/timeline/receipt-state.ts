import type { Mention, Message } from "bandstand/client";
import type { Attempt } from "#contract/messages";

export type ReceiptState =
  "queued" | "delivered" | "working" | "done" | "failed" | "held" | "parked" | "skipped";

export interface Receipt {
  agent: Mention;
  state: ReceiptState;
  attempts: Attempt[];
  finishedAt: string | null;
}

const BY_STATUS = {
  delivered: "delivered",
  processing: "working",
  processed: "done",
  failed: "failed",
} as const;

/** One for each agent that the message wakes. Imported history wakes nobody. */
export function receiptsOf({ metadata }: Message): Receipt[] {
  if (metadata.imported) return [];
  return (metadata.mentions ?? []).flatMap((agent): Receipt[] => {
    const delivery = metadata.delivery_status?.[agent.id];
    const isOwed = agent.type === "agent" && agent.kind === "mention";
    if (!delivery && !isOwed) return [];
    const state = metadata.withheld?.[agent.id] ?? (delivery ? BY_STATUS[delivery.status] : "queued");
    return [{ agent, state, attempts: delivery?.attempts ?? [], finishedAt: delivery?.processed_at ?? null }];
  });
}
