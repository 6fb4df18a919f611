import { Gauge } from "lucide-react";
import type { ReactElement, ReactNode } from "react";
import { Link } from "wouter";
import type { InboxItem, InboxKind } from "#contract/inbox";
import { client } from "../data/client";
import { patch } from "../data/queries";
import { useIsOwnAgent } from "../data/workspace";
import { ReleaseButton, SettleButton } from "../room/interventions";
import { agentPath } from "../room/paths";
import { Button } from "../ui/button";
import { FormDialog, openDialog } from "../ui/dialog";
import { type Fields, TextField } from "../ui/form";

type ItemOf<Kind extends InboxKind> = Extract<InboxItem, { kind: Kind }>;

function openBudget({ chat_room_id, unit, limit }: ItemOf<"budget">): void {
  function save({ text }: Fields): Promise<unknown> {
    const budget = text("budget") === "" ? null : Number(text("budget"));
    const settings = unit === "tokens" ? { token_budget: budget } : { message_budget: budget };
    return client.request("PATCH /me/chats/{id}/settings", {
      params: { id: chat_room_id },
      body: { settings },
    });
  }
  openDialog(
    <FormDialog title="Raise the budget" action="Save budget" onSubmit={save}>
      <TextField
        label={`Budget in ${unit}`}
        name="budget"
        type="number"
        min={1}
        defaultValue={limit * 2}
        hint={`It is ${limit.toLocaleString("en")} now. Leave it empty for no budget.`}
      />
    </FormDialog>,
  );
}

function DeliveryRemedies({
  item,
  isSeated,
}: {
  item: ItemOf<"failed" | "stalled">;
  isSeated: boolean;
}): ReactNode {
  const isOwn = useIsOwnAgent(item.agent.id);
  if (!isSeated && !isOwn) return null;
  const delivery = { chat_id: item.chat_room_id, id: item.message_id, agent_id: item.agent.id };
  // The server closes the item a moment later, and a second Retry meanwhile would repeat the work.
  function hideItem(): void {
    patch("GET /me/inbox", (items) =>
      items.filter(
        (other) => other.id !== item.id || ("message_id" in other && other.message_id !== item.message_id),
      ),
    );
  }
  const cause = item.kind === "stalled" ? item.cause : "failed";
  return (
    <div className="row wrap">
      {(cause === "failed" || cause === "silent") && (
        <SettleButton way="retry" delivery={delivery} onSettled={hideItem} />
      )}
      {cause !== "quiet" && <SettleButton way="skip" delivery={delivery} onSettled={hideItem} />}
      <Link
        className="button small ghost"
        href={isSeated ? agentPath(item.chat_room_id, item.agent.id) : `/agents/${item.agent.id}`}
      >
        See why
      </Link>
    </div>
  );
}

/** What can be done about an item. The server closes it once its cause has ended. */
export function Remedies({
  item,
  isSeated,
}: {
  item: Exclude<InboxItem, { kind: "attention" }>;
  isSeated: boolean;
}): ReactElement {
  if (item.kind === "failed" || item.kind === "stalled")
    return <DeliveryRemedies item={item} isSeated={isSeated} />;
  return (
    <div className="row">
      {item.kind === "loop" && <ReleaseButton roomId={item.chat_room_id} />}
      {item.kind === "budget" && (
        <Button small icon={Gauge} onClick={() => openBudget(item)}>
          Raise budget
        </Button>
      )}
    </div>
  );
}
