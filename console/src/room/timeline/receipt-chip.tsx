import * as Popover from "@radix-ui/react-popover";
import type { Message } from "bandstand/client";
import {
  Check,
  CheckCheck,
  CircleAlert,
  CircleParking,
  CirclePause,
  Clock,
  LoaderCircle,
  type LucideIcon,
  SkipForward,
} from "lucide-react";
import type { ReactElement, ReactNode } from "react";
import { Link } from "wouter";
import type { Attempt } from "#contract/messages";
import { formatClock, formatDuration } from "../../ui/format";
import { Badge } from "../../ui/states";
import { classes, type Tone } from "../../ui/style";
import { Elapsed } from "../../ui/time";
import { agentPath } from "../paths";
import { lookOf, needsPerson } from "../people/agent-state";
import { useAgentStatus, useRoom } from "../room-context";
import type { Receipt, ReceiptState } from "./receipt-state";

export const LOOKS: Record<ReceiptState, { tone: Tone; icon: LucideIcon; meaning: string }> = {
  queued: {
    tone: "neutral",
    icon: Clock,
    meaning: "The message is stored, and has not reached the agent yet.",
  },
  delivered: {
    tone: "neutral",
    icon: Check,
    meaning: "The agent has the message, and has not started on it.",
  },
  working: { tone: "accent", icon: LoaderCircle, meaning: "The agent has started on the message." },
  done: { tone: "good", icon: CheckCheck, meaning: "The agent finished with the message." },
  failed: {
    tone: "bad",
    icon: CircleAlert,
    meaning: "The agent reported an error. The server will offer it the message again.",
  },
  held: {
    tone: "warn",
    icon: CirclePause,
    meaning: "A loop or a spent budget holds this wake-up until a person releases it.",
  },
  parked: {
    tone: "bad",
    icon: CircleParking,
    meaning: "It failed too often, so the server has stopped offering it.",
  },
  skipped: {
    tone: "neutral",
    icon: SkipForward,
    meaning: "A person took it out of the agent's queue, or sent it again.",
  },
};

/** These are about another message, whose own receipt shows them. */
const FAILING = ["backing_off", "parked"];

function AttemptLine({
  attempt: { attempt_number, status, started_at, completed_at, error },
}: {
  attempt: Attempt;
}): ReactElement {
  const took = completed_at && formatDuration(Date.parse(completed_at) - Date.parse(started_at));
  const outcome = { processing: "still open", success: `done in ${took}`, failed: `failed after ${took}` }[
    status
  ];
  return (
    <li>
      <span className="faint">
        Attempt {attempt_number} at {formatClock(started_at)}, {outcome}
      </span>
      {error && <pre className="error-text">{error}</pre>}
    </li>
  );
}

/** How far one agent has got with a message. It opens on the attempts. */
export function ReceiptChip({
  message,
  receipt,
  actions,
}: {
  message: Message;
  receipt: Receipt;
  actions: ReactNode;
}): ReactElement {
  const { agent, state, attempts } = receipt;
  const { tone, icon: Icon, meaning } = LOOKS[state];
  const isTicking = ["queued", "delivered", "working"].includes(state);
  const since = (state === "working" && attempts.at(-1)?.started_at) || message.inserted_at;
  const status = useAgentStatus(agent.id);
  const { participants } = useRoom();
  const hasLeft = isTicking && !participants.some(({ id }) => id === agent.id);
  // A receipt that will not move by itself says why.
  const isStuck =
    isTicking &&
    status &&
    (needsPerson(status) || status.state === "blocked") &&
    !FAILING.includes(status.state);
  return (
    <Popover.Root>
      <Popover.Trigger className="receipt" data-tone={tone}>
        <Icon className={classes(state === "working" && "spin")} />
        <span className="truncate">{agent.name}</span> <span>{state}</span>{" "}
        {isTicking && <Elapsed since={since} />}{" "}
        {isStuck && <Badge tone={lookOf(status).tone}>{lookOf(status).label}</Badge>}
        {hasLeft && <Badge>Not in the room</Badge>}
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Content
          className="floating receipt-details stack tight"
          align="start"
          sideOffset={4}
          collisionPadding={8}
          aria-label={`Delivery to ${agent.name}`}
        >
          <p>{meaning}</p>
          {isStuck && (
            <p className="toned" data-tone={lookOf(status).tone}>
              {status.text}
            </p>
          )}
          {attempts.length > 0 && (
            <ol className="stack tight">
              {attempts.toReversed().map((attempt) => (
                <AttemptLine key={attempt.attempt_number} attempt={attempt} />
              ))}
            </ol>
          )}
          {actions && (
            <div className="row wrap">
              {actions}
              <Link className="link" href={agentPath(message.chat_room_id, agent.id)}>
                See why
              </Link>
            </div>
          )}
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}
