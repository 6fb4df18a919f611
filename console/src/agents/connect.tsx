import { CircleCheck } from "lucide-react";
import { type ReactElement, useState } from "react";
import type { AgentWithKey } from "#contract/identity";
import { client } from "../data/client";
import { useAgents } from "../data/workspace";
import { CodeBlock } from "../text/code-block";
import { Secret, Spinner } from "../ui/button";
import { openDialog } from "../ui/dialog";
import { Choices } from "../ui/form";
import { ShownOnce } from "../ui/shown-once";
import { snippetsFor, type Way } from "./snippets";
import "./agents.css";

export function Snippets({
  agentId,
  apiKey = "YOUR_AGENT_KEY",
}: {
  agentId: string;
  apiKey?: string;
}): ReactElement {
  const [way, setWay] = useState<Way>("runner");
  const snippets = snippetsFor(client.url, agentId, apiKey);
  const names = Object.fromEntries(Object.entries(snippets).map(([id, { name }]) => [id, name])) as Record<
    Way,
    string
  >;
  const { code, language, hint } = snippets[way];
  return (
    <div className="snippets">
      <Choices label="Way to connect" options={names} value={way} onChange={setWay} />
      <CodeBlock code={code} language={language} />
      <p className="faint">{hint}</p>
    </div>
  );
}

export const useIsOnline = (agentId: string | undefined): boolean =>
  useAgents().data?.some(({ id, online }) => id === agentId && online) ?? false;

/** The key, what to do with it, and whether that has worked. */
export function Connect({ agent, credentials }: AgentWithKey): ReactElement {
  const isOnline = useIsOnline(agent.id);
  return (
    <>
      <div className="stack tight">
        <p className="soft">This is the key of @{agent.handle}. Copy it now: it is shown only once.</p>
        <Secret value={credentials.api_key} label="key" />
      </div>
      <Snippets agentId={agent.id} apiKey={credentials.api_key} />
      <p className="notice" role="status" data-tone={isOnline ? "good" : "neutral"}>
        {isOnline ? <CircleCheck /> : <Spinner />}
        {isOnline ? `${agent.name} is connected.` : `Waiting for ${agent.name} to connect…`}
      </p>
    </>
  );
}

export function openConnect(created: AgentWithKey): void {
  openDialog(
    <ShownOnce wide title={`Connect ${created.agent.name}`}>
      <Connect {...created} />
    </ShownOnce>,
  );
}
