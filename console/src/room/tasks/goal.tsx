import { History as HistoryIcon, Pencil, Target } from "lucide-react";
import type { ReactElement, ReactNode } from "react";
import { useRoute } from "../../data/queries";
import { Markdown } from "../../text/markdown";
import { Button, IconButton } from "../../ui/button";
import { Dialog, DialogBody, openDialog } from "../../ui/dialog";
import { Loaded } from "../../ui/states";
import { RoomContext, useRoom } from "../room-context";
import { History } from "./history";
import { editGoal } from "./task-forms";

function GoalHistory({ roomId }: { roomId: string }): ReactElement {
  const query = useRoute("GET /me/chats/{chat_id}/board", {
    params: { chat_id: roomId },
    query: { include: "history" },
  });
  return (
    <Dialog casual title="History of the goal">
      <DialogBody>
        {query.data?.history_truncated && <p className="faint">Only the latest changes are shown.</p>}
        <Loaded query={query}>{({ history = [] }) => <History entries={history} />}</Loaded>
      </DialogBody>
    </Dialog>
  );
}

export function Goal(): ReactNode {
  const open = useRoom();
  const { room } = open;
  const board = useRoute("GET /me/chats/{chat_id}/board", { params: { chat_id: room.id } }).data;
  if (!board) return null;
  const isSet = board.updated_at !== null;
  const isOpen = room.status === "active";
  return (
    <section className="goal card row" aria-label="Goal">
      <span className="emblem" data-tone={isSet ? "accent" : "neutral"}>
        <Target />
      </span>
      <div className="grow">
        <h2>{board.goal_title || (isSet ? "Goal" : "No goal yet")}</h2>
        <div className="soft">
          {isSet ? (
            <Markdown text={board.goal_summary ?? ""} />
          ) : (
            "A goal tells every agent here what the work is for."
          )}
        </div>
      </div>
      {isSet && (
        <IconButton
          small
          icon={HistoryIcon}
          label="History of the goal"
          onClick={() =>
            openDialog(
              <RoomContext value={open}>
                <GoalHistory roomId={room.id} />
              </RoomContext>,
            )
          }
        />
      )}
      {isOpen && isSet && (
        <IconButton small icon={Pencil} label="Edit the goal" onClick={() => editGoal(board)} />
      )}
      {isOpen && !isSet && (
        <Button small onClick={() => editGoal(board)}>
          Set a goal
        </Button>
      )}
    </section>
  );
}
