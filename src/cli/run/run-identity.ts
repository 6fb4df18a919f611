import { ForbiddenError, UnauthorizedError } from "../../client/errors.js";
import { findActorNamed } from "../../core/names.js";
import { AgentKeys } from "../agent-keys.js";
import { quickClient } from "../quick-client.js";
import { agentsOf } from "../remote/remote.js";
import type { Session } from "../session.js";

export interface RunIdentity {
  id: string;
  apiKey: string;
}

function explained<Answer>(
  call: Promise<Answer>,
  { keySource }: Session,
  wrongKind: string,
): Promise<Answer> {
  return call.catch((error) => {
    if (error instanceof ForbiddenError) throw new Error(`The key from ${keySource} ${wrongKind}`);
    if (error instanceof UnauthorizedError) throw new Error(`The server refused the key from ${keySource}.`);
    throw error;
  });
}

/** The agent whose key the session holds or, with a name, that agent of the session's person. */
export async function identityToRun(session: Session, name: string | undefined): Promise<RunIdentity> {
  const client = quickClient(session);
  if (name === undefined) {
    const advice = "is a person's. Add --as NAME to run as an agent of theirs.";
    const { data } = await explained(client.request("GET /agent/me"), session, advice);
    return { id: data.id, apiKey: session.apiKey };
  }
  const keys = new AgentKeys(session.url);
  const known = findActorNamed(
    name,
    await explained(agentsOf(client), session, "is an agent's. Leave out --as."),
  );
  if (known) {
    const advice = `"bandstand agent rotate-key ${known.handle}" makes a new one, and ends the old.`;
    const apiKey = keys.find(known);
    if (!apiKey) throw new Error(`This machine has no key for @${known.handle}. ${advice}`);
    await quickClient({ url: session.url, apiKey })
      .request("GET /agent/me")
      .catch((error) => {
        throw error instanceof UnauthorizedError
          ? new Error(`The saved key of @${known.handle} has ended. ${advice}`)
          : error;
      });
    return { id: known.id, apiKey };
  }
  await keys.requireWritable();
  const agent = { name: name.replace(/^@/, ""), description: 'A program under "bandstand run"' };
  const { data } = await client.request("POST /me/agents/register", { body: { agent } });
  await keys.save(data.agent, data.credentials.api_key);
  return { id: data.agent.id, apiKey: data.credentials.api_key };
}
