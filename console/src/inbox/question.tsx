import { readableText } from "bandstand/client";
import type { KeyboardEvent, ReactElement } from "react";
import TextareaAutosize from "react-textarea-autosize";
import type { InboxItem } from "#contract/inbox";
import { client } from "../data/client";
import { choicesOf, OfferedAnswers } from "../room/offered-answers";
import { useRow } from "../room/queries";
import { Button } from "../ui/button";
import { useForm } from "../ui/form";
import { isSendKey } from "../ui/keys";
import { Problem } from "../ui/states";
import { toast } from "../ui/toast";

type Asked = Extract<InboxItem, { kind: "attention" }>;

async function answer({ id, agent }: Asked, content: string): Promise<void> {
  await client.request("POST /me/inbox/{id}/answer", { params: { id }, body: { message: { content } } });
  toast(`Your answer is sent to ${agent.name}.`);
}

function submitOnEnter(event: KeyboardEvent<HTMLTextAreaElement>): void {
  if (!isSendKey(event)) return;
  event.preventDefault();
  event.currentTarget.form?.requestSubmit();
}

/** An item holds only the start of a question, and nobody should approve what they have read a part of. */
function WholeQuestion({ item }: { item: Asked }): ReactElement {
  const row = useRow(item.chat_room_id, item.message_id).data;
  const choices = row ? choicesOf(row) : [];
  return (
    <>
      <blockquote className="quote">{row ? readableText(row) : item.excerpt}</blockquote>
      {choices.length > 0 && (
        <div className="row wrap">
          <OfferedAnswers choices={choices} answer={(choice) => answer(item, choice)} />
        </div>
      )}
    </>
  );
}

export function Question({ item }: { item: Asked }): ReactElement {
  const form = useForm(({ text }) => answer(item, text("answer")));
  const label = `Answer ${item.agent.name}`;
  return (
    <>
      <WholeQuestion item={item} />
      <form className="row answer" onSubmit={form.submit}>
        <TextareaAutosize
          className="input"
          name="answer"
          maxRows={10}
          aria-label={label}
          placeholder={label}
          required
          onKeyDown={submitOnEnter}
        />
        <Button type="submit" variant="primary" busy={form.busy}>
          Answer
        </Button>
      </form>
      <Problem error={form.error} />
    </>
  );
}
