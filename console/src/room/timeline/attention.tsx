import type { HistoryRow } from "bandstand/client";
import { Check, MessageCircleQuestion } from "lucide-react";
import type { ReactElement } from "react";
import { client } from "../../data/client";
import { Button } from "../../ui/button";
import { Badge } from "../../ui/states";
import { writeTo } from "../composer/focus";
import { choicesOf, OfferedAnswers } from "../offered-answers";
import { isAgent, isPresent, useRoom } from "../room-context";
import { Body } from "./body";

const TITLES = new Map<unknown, string>([
  ["review", "Review requested"],
  ["assumption", "Assumption"],
  ["failure", "Reported a failure"],
]);

function Answers({ row, handle }: { row: HistoryRow; handle: string }): ReactElement {
  const { id, chat_room_id, sender_id, content } = row;
  const choices = choicesOf(row);
  const choose = (choice: string): Promise<unknown> =>
    client.request("POST /me/chats/{chat_id}/messages", {
      params: { chat_id: chat_room_id },
      body: { message: { content: choice, mentions: [{ id: sender_id }], metadata: { resolves: id } } },
    });
  const write = (): void =>
    writeTo(chat_room_id, handle, { id, agentId: sender_id, question: content.slice(0, 200) });
  return (
    <div className="answers row wrap">
      <OfferedAnswers choices={choices} answer={choose} />
      <Button small variant={choices.length > 0 ? "ghost" : "primary"} onClick={write}>
        {choices.length > 0 ? "Write an answer" : "Answer"}
      </Button>
    </div>
  );
}

/** A question, a request for review, an assumption or a failure that an agent raised. */
export function Attention({ row, isAnswered }: { row: HistoryRow; isAnswered: boolean }): ReactElement {
  const { room, participants } = useRoom();
  const { kind, blocking, resolves } = row.metadata;
  const asker = participants.find((each) => each.id === row.sender_id && isAgent(each) && isPresent(each));
  const isOpen = !isAnswered && !resolves && asker !== undefined && room.status === "active";
  return (
    <div className="callout stack tight" data-tone={isOpen ? "warn" : "neutral"}>
      <div className="row toned">
        <MessageCircleQuestion />
        <strong className="grow">
          {resolves ? "Settled an earlier question" : (TITLES.get(kind) ?? "Question")}
        </strong>
        {isOpen && blocking === true && <span>It waits for the answer</span>}
        {isAnswered && (
          <Badge tone="good" icon={Check}>
            Answered
          </Badge>
        )}
      </div>
      <Body row={row} />
      {isOpen && <Answers row={row} handle={asker.handle ?? asker.name} />}
    </div>
  );
}
