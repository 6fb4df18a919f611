import type { Command } from "commander";
import type { OwnedAgent } from "../../contract/identity.js";
import type { AgentStatus } from "../../contract/status.js";
import { findActorNamed, labelOf, listOf, pickActor } from "../../core/names.js";
import { asPerson, type CommonOptions, ExitCode, remoteCommand } from "../remote/command.js";
import { indented, localTime } from "../remote/output.js";
import { collect, FULL_PAGES, type Remote } from "../remote/remote.js";

interface Report {
  id: string;
  handle: string | null;
  connected: boolean;
  rooms: AgentStatus[];
}

/** What a person can do about a state that holds work up. Nothing for one that does not. */
function remedyFor({ state, agent, chat_room_id: room, waiting }: AgentStatus): string | undefined {
  switch (state) {
    case "offline":
      return waiting ? `start it, for example with bandstand run --as ${agent.handle} -- COMMAND` : undefined;
    case "not_listening":
      return "restart it, so that it joins this room";
    case "silent":
      return `restart it, or bandstand room interrupt ${room}`;
    case "stopped":
      return `bandstand room play ${room}, or bandstand agent play ${agent.handle}`;
    case "blocked":
      return "have an owner of the room unblock it";
    case "held_by_loop":
      return `bandstand room release ${room}`;
    case "held_by_budget":
      return `raise the budget with bandstand room settings ${room}`;
    case "awaiting_answer":
    case "parked":
      return "bandstand inbox";
    case "backing_off":
      return "wait for the next try, and see the agent's own log";
    default:
      return undefined;
  }
}

function describeRoom(status: AgentStatus): string {
  const { room_title, text, since, retry_at, queue, waiting } = status;
  const counts = Object.entries(queue).flatMap(([name, count]) => (count > 0 ? `${count} ${name}` : []));
  const remedy = remedyFor(status);
  const facts = [
    since && `Since: ${localTime(since)}`,
    waiting && `Mentions: ${counts.join(", ")}; the oldest is from ${labelOf(waiting.sender)}`,
    retry_at && `Next try: ${localTime(retry_at)}`,
    remedy && `To do: ${remedy}`,
  ];
  return [`"${room_title}": ${text}`, ...facts.flatMap((fact) => (fact ? indented(fact) : []))].join("\n");
}

const isAtRest = ({ state, waiting }: AgentStatus): boolean =>
  state === "idle" || (state === "offline" && !waiting);

function describe({ handle, connected, rooms }: Report, isBrief: boolean): string {
  const heading = `@${handle} is ${connected ? "connected" : "not connected"}`;
  if (rooms.length === 0) return `${heading}, and is in no room, so nobody can mention it.`;
  const shown = isBrief ? rooms.filter((status) => !isAtRest(status)) : rooms;
  if (shown.length === 0) return `${heading}, and nothing waits for it.`;
  return `${heading}.\n${indented(shown.map(describeRoom).join("\n"))}`;
}

async function reportOn({ client }: Remote, { id, handle, online }: OwnedAgent): Promise<Report> {
  const rooms = await collect(
    client.paginate("GET /me/agents/{id}/status", { params: { id }, query: FULL_PAGES }),
  );
  return { id, handle, connected: online, rooms };
}

async function ownReports(remote: Remote, given: string | undefined): Promise<Report[]> {
  const agents = await remote.agents();
  const named = given === undefined ? undefined : findActorNamed(given, agents);
  if (given !== undefined && !named) {
    const advice = "For a room, or for another owner's agent in one, add --room ROOM";
    throw new Error(`"${given}" is not among your agents: ${listOf(agents.map(labelOf))}. ${advice}.`);
  }
  const reports: Report[] = [];
  const read = async (): Promise<void> => {
    for (const agent of named ? [named] : agents) reports.push(await reportOn(remote, agent));
  };
  await remote.output.progress(read(), () => `Checked ${reports.length} of ${agents.length} agents`);
  return reports;
}

async function roomReports(remote: Remote, room: string, given: string | undefined): Promise<Report[]> {
  const { id } = await remote.room(room);
  const { data } = await remote.client.request("GET /me/chats/{id}/status", { params: { id } });
  const reports = data.agents.map((status) => ({
    ...status.agent,
    connected: status.connected,
    rooms: [status],
  }));
  const wanted = given === undefined ? reports : [pickActor(given, reports, "the room's agents")];
  return wanted.map(({ id, handle, connected, rooms }) => ({ id, handle, connected, rooms }));
}

async function status(
  remote: Remote,
  { room }: CommonOptions & { room?: string },
  given?: string,
): Promise<void> {
  const reports = await (room === undefined ? ownReports(remote, given) : roomReports(remote, room, given));
  const isBrief = room === undefined && given === undefined;
  remote.output.result(reports, reports.map((report) => describe(report, isBrief)).join("\n"));
  if (reports.length === 0) remote.output.remark(room ? "The room has no agents." : "You have no agents.");
  if (reports.some(({ rooms }) => rooms.some(remedyFor))) process.exitCode = ExitCode.AgentStuck;
}

export function addStatusCommand(program: Command): void {
  remoteCommand(
    program,
    "status [agent]",
    "Say why an agent is or is not answering, and what to do",
    "bandstand status                # all your agents",
    "bandstand status reviewer",
    "bandstand status --room Launch  # every agent there, whoever owns it",
  )
    .option("--room <room>", "in this room only")
    .addHelpText("after", "\nThe exit code is 2 if an agent is held up.")
    .action(asPerson(status));
}
