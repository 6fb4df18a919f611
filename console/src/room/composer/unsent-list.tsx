import { CircleAlert, RotateCw } from "lucide-react";
import type { ReactElement } from "react";
import { Button, Spinner } from "../../ui/button";
import { classes } from "../../ui/style";
import { type Outgoing, useUnsent } from "./drafts";
import { discard, takeBack, transmit, useProgress } from "./outbox";

function Unsent({ outgoing }: { outgoing: Outgoing }): ReactElement {
  const progress = useProgress((all) => all[outgoing.key]);
  return (
    <li
      className={classes("unsent row wrap", progress?.isSending && "sending")}
      data-tone={progress?.isSending ? "neutral" : "bad"}
    >
      {progress?.isSending ? <Spinner /> : <CircleAlert className="toned" />}
      <div className="grow">
        <p className="truncate">{outgoing.message.content}</p>
        {!progress?.isSending && (
          <p className="toned" role="alert">
            {progress ? `Not sent. ${progress.problem}` : "The server has not confirmed this message."}
          </p>
        )}
      </div>
      {!progress?.isSending && (
        <div className="row">
          <Button small icon={RotateCw} onClick={() => transmit(outgoing)}>
            Send again
          </Button>
          <Button small onClick={() => takeBack(outgoing)}>
            Edit
          </Button>
          <Button small variant="ghost" onClick={() => discard(outgoing)}>
            Discard
          </Button>
        </div>
      )}
    </li>
  );
}

export function UnsentList({ roomId }: { roomId: string }): ReactElement {
  const outbox = useUnsent((unsent) => unsent.outbox).filter((outgoing) => outgoing.roomId === roomId);
  return (
    <ul className="unsent-list">
      {outbox.map((outgoing) => (
        <Unsent key={outgoing.key} outgoing={outgoing} />
      ))}
    </ul>
  );
}
