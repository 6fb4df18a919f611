import { Doorbell } from "../../core/doorbell.js";
import type { Remote } from "./remote.js";

/** Also covers a proxy that lets no socket through. */
const LOOK_ANYWAY_MS = 5000;

/**
 * Rings whenever the room may have changed, for as long as `work` takes. What is news is read from the
 * store, so that nothing is missed or repeated across a reconnect, and lost access shows as a refusal.
 */
export async function following<Result>(
  { client }: Remote,
  roomId: string,
  work: (doorbell: Doorbell) => Promise<Result>,
): Promise<Result> {
  const doorbell = new Doorbell();
  const { ring } = doorbell;
  const socket = client.connect();
  const rows = { message_created: ring, message_updated: ring, message_deleted: ring, event_created: ring };
  socket.subscribe("chat_room", roomId, { ...rows, onJoin: ring, onError: ring });
  socket.closed.then(ring);
  const timer = setInterval(ring, LOOK_ANYWAY_MS);
  try {
    return await work(doorbell);
  } finally {
    clearInterval(timer);
    await socket.close();
  }
}
