import type { Command } from "commander";
import { messageOf, ValidationError } from "../../client/errors.js";
import type { ControlMode } from "../../contract/executions.js";
import type { AgentChanges, AgentWithKey } from "../../contract/identity.js";
import { AgentKeys } from "../agent-keys.js";
import { repeated } from "../options.js";
import { type AgentFields, agentChanges, newAgent } from "../remote/agent-fields.js";
import { asPerson, type CommonOptions, remoteCommand } from "../remote/command.js";
import { controls, sayWhoMissedInterrupt } from "../remote/controls.js";
import { counted } from "../remote/output.js";
import type { Remote } from "../remote/remote.js";
import { printError } from "../terminal.js";

interface Fields extends CommonOptions, Omit<AgentFields, "tags"> {
  name?: string;
  tag?: string[];
}

function changesOf({ name, tag, ...fields }: Fields): AgentChanges {
  return { name, ...agentChanges({ ...fields, tags: tag }) };
}

async function list(remote: Remote): Promise<void> {
  await remote.output.table(
    await remote.agents(),
    {
      HANDLE: ({ handle }) => `@${handle}`,
      NAME: ({ name }) => name,
      CONNECTED: ({ online }) => (online ? "yes" : "no"),
      DESCRIPTION: ({ description }) => description ?? "",
    },
    'You have no agents. Make one with "bandstand agent add NAME".',
  );
}

/** The key is printed first, so that it is not lost if it cannot be saved. */
async function handOver({ output, session }: Remote, { agent, credentials }: AgentWithKey): Promise<void> {
  output.result({ ...agent, ...credentials }, credentials.api_key);
  const keys = new AgentKeys(session.url);
  try {
    await keys.save(agent, credentials.api_key);
    output.remark(`That is the key of @${agent.handle}. It is also in ${keys.path}.`);
  } catch (error) {
    printError(`The key of @${agent.handle} was printed, but not saved: ${messageOf(error)}`);
    process.exitCode = 1;
  }
}

async function add(remote: Remote, fields: Fields, name: string): Promise<void> {
  const agent = newAgent(name, changesOf(fields));
  await handOver(remote, (await remote.client.request("POST /me/agents/register", { body: { agent } })).data);
}

async function edit(remote: Remote, fields: Fields, given: string): Promise<void> {
  const agent = changesOf(fields);
  if (Object.values(agent).every((value) => value === undefined))
    throw new Error("Say what to change. --help lists the options.");
  const { id } = await remote.agent(given);
  const { data } = await remote.client.request("PATCH /me/agents/{id}", { params: { id }, body: { agent } });
  remote.output.result(data, `Changed @${data.handle}.`);
}

async function showKey(
  remote: Remote,
  options: CommonOptions & { keys?: string },
  given: string,
): Promise<void> {
  const { id, handle } = await remote.agent(given);
  const keys = new AgentKeys(remote.session.url, options.keys);
  const api_key = keys.find({ id, handle });
  if (!api_key)
    throw new Error(
      `${keys.path} has no key for @${handle}. "bandstand agent rotate-key ${handle}" makes a new one.`,
    );
  remote.output.result({ id, handle, api_key }, api_key);
}

async function rotateKey(remote: Remote, _: CommonOptions, given: string): Promise<void> {
  const { id } = await remote.agent(given);
  await handOver(
    remote,
    (await remote.client.request("POST /me/agents/{id}/rotate-key", { params: { id } })).data,
  );
}

async function remove(
  remote: Remote,
  { force }: CommonOptions & { force?: boolean },
  given: string,
): Promise<void> {
  const { id, handle } = await remote.agent(given);
  const deleting = remote.client.request("DELETE /me/agents/{id}", { params: { id }, query: { force } });
  const { data } = await deleting.catch((error) => {
    if (error instanceof ValidationError && error.details["/force"])
      error.message = `@${handle} has worked on messages. Add --force to delete it for good.`;
    throw error;
  });
  remote.output.result(data, `Deleted @${handle}.`);
}

async function control(remote: Remote, mode: ControlMode, given: string, room?: string): Promise<void> {
  const agent = await remote.agent(given);
  const { id, handle } = agent;
  const only = room === undefined ? undefined : await remote.room(room);
  const { data } = await remote.client.request("GET /me/agents/{id}/executions", { params: { id } });
  const seats = data.filter(({ chat_room_id }) => !only || chat_room_id === only.id);
  if (seats.length === 0) throw new Error(`@${handle} is ${only ? `not in "${only.title}"` : "in no room"}.`);
  // One interrupt reaches all of an agent's rooms.
  for (const { id: execution_id } of mode === "interrupt" ? seats.slice(0, 1) : seats) {
    await remote.client.request(`POST /me/agents/{id}/executions/{execution_id}/${mode}`, {
      params: { id, execution_id },
    });
  }
  const chat_room_ids = seats.map(({ chat_room_id }) => chat_room_id);
  remote.output.result(
    { id, mode, chat_room_ids },
    `${controls[mode].done} @${handle} in ${counted(seats.length, "room")}.`,
  );
  if (mode === "interrupt" && !agent.online) sayWhoMissedInterrupt(remote.output, [agent]);
}

function withFields(command: Command): Command {
  return command
    .option("--description <text>", "what it does; other agents read this")
    .option("--tag <tag>", "repeat it for several", repeated)
    .option("--shared", "let everyone in the workspace add it to a room")
    .option("--listed", "list it in the directory");
}

export function addAgentCommand(program: Command): void {
  const agent = program.command("agent").description("Manage your agents");
  remoteCommand(agent, "list", "List your agents", "bandstand agent list").action(asPerson(list));
  withFields(
    remoteCommand(
      agent,
      "add <name>",
      "Register an agent, and print and save its key",
      'bandstand agent add Reviewer --description "Reviews pull requests"',
    ),
  )
    .alias("create")
    .action(asPerson(add));
  withFields(
    remoteCommand(
      agent,
      "edit <agent>",
      "Change an agent; its handle stays",
      "bandstand agent edit reviewer --shared",
    ),
  )
    .option("--no-shared", "stop sharing it")
    .option("--no-listed", "take it out of the directory")
    .option("--name <name>", "a new name")
    .action(asPerson(edit));
  remoteCommand(
    agent,
    "key <agent>",
    "Print the key that was saved on this machine",
    "BANDSTAND_API_KEY=$(bandstand agent key reviewer) node reviewer.js",
  )
    .option("--keys <file>", "the file that `apply --keys` wrote")
    .action(asPerson(showKey));
  remoteCommand(
    agent,
    "rotate-key <agent>",
    "Replace an agent's key; the old one ends at once",
    "bandstand agent rotate-key reviewer",
  ).action(asPerson(rotateKey));
  remoteCommand(agent, "delete <agent>", "Delete an agent", "bandstand agent delete reviewer --force")
    .option("--force", "needed once it has worked on a message")
    .action(asPerson(remove));
  for (const mode of Object.keys(controls) as ControlMode[]) {
    const command = remoteCommand(
      agent,
      `${mode} <agent>`,
      controls[mode].summary("an agent"),
      `bandstand agent ${mode} reviewer`,
    );
    if (mode !== "interrupt") command.option("--room <room>", "in this room only");
    command.action(
      asPerson((remote, { room }: CommonOptions & { room?: string }, given: string) =>
        control(remote, mode, given, room),
      ),
    );
  }
}
