import { type Profile, UnauthorizedError } from "bandstand/client";
import { client } from "../data/client";
import { beginSession, moveTo, useSession } from "../data/session";
import { FormDialog, openDialog } from "../ui/dialog";

export const linkToken = (): string | null => new URLSearchParams(location.hash.slice(1)).get("token");

async function cookieHolder(): Promise<Profile | undefined> {
  try {
    return (await client.request("GET /me/profile")).data;
  } catch (error) {
    if (error instanceof UnauthorizedError) return undefined;
    throw error;
  }
}

async function spend(token: string): Promise<void> {
  beginSession((await client.request("POST /auth/link", { body: { token } })).data);
}

/** An admin who opens an invitation would otherwise spend it, and lose their own session. */
function askBeforeSpending(token: string, handle: string): void {
  openDialog(
    <FormDialog title="Use this sign-in link?" action="Use the link" onSubmit={() => spend(token)}>
      <p className="soft">
        You are already signed in as @{handle}. The link works once, and signs you in as the person it was
        made for.
      </p>
    </FormDialog>,
  );
}

/** Signs in with the cookie, or else with the link in the address bar. */
export async function enter(): Promise<void> {
  const token = linkToken();
  try {
    const me = await cookieHolder();
    if (token) history.replaceState(null, "", location.pathname + location.search);
    if (me && useSession.getState().phase !== "signed-in") beginSession(me);
    if (me && token) askBeforeSpending(token, me.handle);
    else if (token) await spend(token).catch((problem) => moveTo({ phase: "signed-out", problem }));
    else if (!me) moveTo({ phase: "signed-out" });
  } catch (error) {
    moveTo({ phase: "unreachable", error });
  }
}
