import { Eye, EyeOff } from "lucide-react";
import { type ReactElement, useState } from "react";
import { Link } from "wouter";
import { Button } from "../../ui/button";
import { Empty, Loaded } from "../../ui/states";
import { agentPath } from "../paths";
import { useAgentContext, useSettings } from "../queries";
import { useRoom } from "../room-context";
import { Folder } from "../timeline/fold";
import { Line } from "../timeline/line";

/** The room as the server gives it to one agent. */
export function AgentView({ agentId }: { agentId: string }): ReactElement {
  const { room, participants } = useRoom();
  const context = useAgentContext(room.id, agentId);
  const isOpen = useSettings(room.id).data?.open_transcript;
  const [folder] = useState(() => new Folder());
  const name = participants.find(({ id }) => id === agentId)?.name ?? "This agent";
  const empty = (
    <Empty icon={EyeOff} title={`${name} sees nothing here yet`}>
      Mention it, pin a message, or open the transcript in the room's settings.
    </Empty>
  );
  return (
    <div className="conversation">
      <div className="room-banner row" data-tone="accent">
        <Eye />
        <p className="grow">
          <strong>As {name} sees it:</strong>{" "}
          {isOpen
            ? "all text, as the transcript is open, and its own events."
            : "what it sent, text that mentions it, and pins."}
        </p>
        <Link className="button small" href={agentPath(room.id, agentId)}>
          Done
        </Link>
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it */}
      <section className="agent-view" aria-label={`What ${name} can read`} tabIndex={0}>
        <Loaded query={{ ...context, hasNextPage: false }} empty={empty}>
          {(newestFirst) => (
            <div>
              {context.hasNextPage && (
                <div className="timeline-header">
                  <Button small busy={context.isFetchingNextPage} onClick={() => context.fetchNextPage()}>
                    Load earlier
                  </Button>
                </div>
              )}
              {folder
                .fold(newestFirst.toReversed(), { shows: () => true, atStart: !context.hasNextPage })
                .map((item) => (
                  <Line key={item.key} item={item} />
                ))}
            </div>
          )}
        </Loaded>
      </section>
    </div>
  );
}
