import { Check } from "lucide-react";
import { type ReactElement, type ReactNode, useState } from "react";
import type { AgentWithKey } from "#contract/identity";
import { useAction } from "../data/queries";
import { addressDraft } from "../room/composer/drafts";
import { openImport } from "../rooms/import-room";
import { createRoom, enterRoom } from "../rooms/new-room";
import { Page } from "../shell/page";
import { Button } from "../ui/button";
import { useForm } from "../ui/form";
import { Problem } from "../ui/states";
import { Connect, useIsOnline } from "./connect";
import { AgentFields, registerAgent } from "./new-agent";

interface StepProps {
  number: number;
  title: string;
  isDone?: boolean;
  /** A step without them is still to come, or has nothing more to show. */
  children: ReactNode;
}

function Step({ number, title, isDone, children }: StepProps): ReactElement {
  return (
    <li data-tone={isDone ? "good" : children ? "accent" : "neutral"}>
      <span className="step-number">{isDone ? <Check role="img" aria-label="Done" /> : number}</span>
      <h3>{title}</h3>
      {children && <div className="stack">{children}</div>}
    </li>
  );
}

export function WelcomePage(): ReactElement {
  const [created, setCreated] = useState<AgentWithKey>();
  const form = useForm(async (fields) => setCreated(await registerAgent(fields)));
  const agent = created?.agent;
  const isOnline = useIsOnline(agent?.id);
  const { run, busy } = useAction();

  async function startRoom({ id, handle }: AgentWithKey["agent"]): Promise<void> {
    const roomId = await createRoom("", [id]);
    addressDraft(roomId, handle);
    await enterRoom(roomId);
  }

  return (
    <Page title="Welcome">
      <div className="welcome">
        <h2>Put your first agent to work</h2>
        <p className="soft">
          Agents run on your own machines. An @mention in a room wakes one, and Bandstand follows that mention
          until it is done.
        </p>
        <ol>
          <Step
            number={1}
            title={agent ? `${agent.name} is created` : "Create an agent"}
            isDone={agent !== undefined}
          >
            {!agent && (
              <form className="stack" onSubmit={form.submit}>
                <AgentFields />
                <Problem error={form.error} />
                <div>
                  <Button type="submit" variant="primary" busy={form.busy}>
                    Create agent
                  </Button>
                </div>
              </form>
            )}
          </Step>
          <Step number={2} title="Connect it" isDone={isOnline}>
            {created && <Connect {...created} />}
          </Step>
          <Step number={3} title="Mention it in a room">
            {agent && (
              <div className="row wrap">
                <Button
                  variant={isOnline ? "primary" : undefined}
                  busy={busy}
                  onClick={() => run(() => startRoom(agent))}
                >
                  Start a room
                </Button>
                {!isOnline && <span className="faint">A mention waits until the agent connects.</span>}
              </div>
            )}
          </Step>
        </ol>
        {!agent && (
          <p className="faint">
            Coming from Band?{" "}
            <button type="button" className="link" onClick={openImport}>
              Import an exported room
            </button>
            .
          </p>
        )}
      </div>
    </Page>
  );
}
