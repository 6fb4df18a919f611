import { client } from "../data/client";
import { explain } from "../data/errors";
import { beginSession, resumeSession, useSession } from "../data/session";
import { toast } from "../ui/toast";

export const linkToken = (): string | null => new URLSearchParams(location.hash.slice(1)).get("token");

/** Signs in with the link in the address bar, or else with the cookie. */
export async function enter(): Promise<void> {
  const token = linkToken();
  if (!token) return resumeSession();
  try {
    beginSession((await client.request("POST /auth/link", { body: { token } })).data);
  } catch (error) {
    await resumeSession(error);
    const { phase } = useSession.getState();
    // The link is still good, so it stays for the next try.
    if (phase === "unreachable") return;
    if (phase === "signed-in") toast(explain(error), "bad");
  }
  history.replaceState(null, "", location.pathname + location.search);
}
