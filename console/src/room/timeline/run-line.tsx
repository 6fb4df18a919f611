import { Brain, ChevronRight, CircleAlert, CircleDot, Wrench } from "lucide-react";
import { type ReactElement, useState } from "react";
import { CodeBlock } from "../../text/code-block";
import { Avatar } from "../../ui/avatar";
import { Button } from "../../ui/button";
import { formatClock, formatDuration, formatList, formatMoment, plural, SECOND } from "../../ui/format";
import { Badge } from "../../ui/states";
import { classes } from "../../ui/style";
import { useRoom } from "../room-context";
import { Body } from "./body";
import { senderName, senderOf } from "./sender";
import { describeStep, fieldOf, hasFailed, isToolStep, resultOf, type Step } from "./steps";
import { useDisclosure } from "./use-disclosure";
import "./run-line.css";

const STEPS_AT_A_TIME = 40;

const holds = ({ row, result }: Step, id: string | undefined): boolean =>
  id !== undefined && (row.id === id || result?.id === id);

function spanOf(first: Step, last: Step): string {
  const ms = Date.parse((last.result ?? last.row).inserted_at) - Date.parse(first.row.inserted_at);
  return ms >= SECOND ? formatDuration(ms) : "";
}

function StepDetail({ step }: { step: Step }): ReactElement {
  const { row } = step;
  const result = resultOf(step);
  if (row.message_type === "thought") return <Body row={row} />;
  if (!isToolStep(step)) return <CodeBlock {...fieldOf(row)} />;
  return (
    <>
      {row !== result && (
        <>
          <span className="eyebrow">Input</span>
          <CodeBlock {...fieldOf(row, "args")} />
        </>
      )}
      <span className="eyebrow">{result ? "Result" : "No result was reported"}</span>
      {result && <CodeBlock {...fieldOf(result, "output")} />}
    </>
  );
}

function StepLine({
  step,
  showsSender,
  isTarget,
}: {
  step: Step;
  showsSender: boolean;
  isTarget: boolean;
}): ReactElement {
  const { row } = step;
  const [isOpen, toggle] = useDisclosure(row.id, isTarget);
  const { name, hint } = describeStep(step);
  const failed = hasFailed(step);
  const Icon = isToolStep(step) ? Wrench : row.message_type === "thought" ? Brain : CircleDot;
  return (
    <li className={classes("step", isTarget && "targeted")}>
      <button type="button" className="row" aria-expanded={isOpen} onClick={toggle}>
        <Icon />
        {showsSender && <span className="step-sender truncate">{senderName(row)}</span>}
        <strong className="truncate">{name}</strong>
        <span className={classes("grow truncate", isToolStep(step) && "step-argument")}>{hint}</span>
        {failed && <Badge tone="bad">Failed</Badge>}
        <span>{spanOf(step, step)}</span>
        <time className="wide-only" dateTime={row.inserted_at} title={formatMoment(row.inserted_at)}>
          {formatClock(row.inserted_at)}
        </time>
      </button>
      {isOpen && (
        <div className="step-detail stack tight">
          <StepDetail step={step} />
        </div>
      )}
    </li>
  );
}

function summaryOf(steps: Step[]): string {
  const tools = steps.filter(isToolStep).length;
  const thoughts = steps.filter(({ row }) => row.message_type === "thought").length;
  if (tools + thoughts === 0) return plural(steps.length, "task event");
  return [tools > 0 && plural(tools, "tool call"), thoughts > 0 && plural(thoughts, "thought")]
    .filter(Boolean)
    .join(", ");
}

/** A run of tool calls, results and thoughts, folded into one line. */
export function RunLine({
  id,
  steps,
  target,
}: {
  id: string;
  steps: Step[];
  target: string | undefined;
}): ReactElement {
  const { participants } = useRoom();
  const targetAt = steps.findIndex((step) => holds(step, target));
  const [isOpen, toggle] = useDisclosure(id, targetAt >= 0);
  const [shown, setShown] = useState(Math.max(STEPS_AT_A_TIME, targetAt < 0 ? 0 : steps.length - targetAt));
  const senders = [...new Map(steps.map(({ row }) => [row.sender_id, row])).values()];
  const failures = steps.filter(hasFailed).length;
  const last = steps.at(-1) as Step;
  const latest = describeStep(steps.findLast(isToolStep) ?? last);
  return (
    <div className="run">
      <button type="button" className="run-summary row" aria-expanded={isOpen} onClick={toggle}>
        <ChevronRight className="chevron" />
        <span className="avatars">
          {senders.slice(0, 3).map((row) => (
            <Avatar key={row.sender_id} of={senderOf(row, participants)} size={16} />
          ))}
        </span>
        <strong className="truncate">
          {formatList(senders.map((row) => senderOf(row, participants).name))}
        </strong>
        <span className="run-count">
          {[summaryOf(steps), spanOf(steps[0] as Step, last)].filter(Boolean).join(" · ")}
        </span>
        {failures > 0 && (
          <Badge tone="bad" icon={CircleAlert}>
            {failures} failed
          </Badge>
        )}
        {!isOpen && (
          <span className="step-argument grow truncate wide-only">
            {latest.name} {latest.hint}
          </span>
        )}
      </button>
      {isOpen && (
        <ol className="steps">
          {steps.length > shown && (
            <li className="step">
              <Button small variant="ghost" onClick={() => setShown(shown + 5 * STEPS_AT_A_TIME)}>
                Show earlier steps ({steps.length - shown})
              </Button>
            </li>
          )}
          {steps.slice(-shown).map((step) => (
            <StepLine
              key={step.row.id}
              step={step}
              showsSender={senders.length > 1}
              isTarget={holds(step, target)}
            />
          ))}
        </ol>
      )}
    </div>
  );
}
