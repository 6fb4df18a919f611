import { type Command, Option } from "commander";
import type { ControlMode } from "../../contract/executions.js";
import type { Participant, Role } from "../../contract/rooms.js";
import { byId } from "../../core/collections.js";
import { labelOf, type Named, pickActor } from "../../core/names.js";
import { asPerson, type CommonOptions, remoteCommand } from "../remote/command.js";
import { controls, sayWhoMissedInterrupt } from "../remote/controls.js";
import { typedValue } from "../remote/input.js";
import { counted, localTime } from "../remote/output.js";
import { collect, type Remote } from "../remote/remote.js";

async function list(remote: Remote, { archived }: CommonOptions & { archived?: boolean }): Promise<void> {
  const rooms = (await collect(remote.rooms())).filter(
    ({ status }) => (status === "archived") === Boolean(archived),
  );
  await remote.output.table(
    rooms,
    {
      TITLE: ({ title }) => title,
      "LAST MESSAGE": ({ last_message_at }) => (last_message_at ? localTime(last_message_at) : ""),
      ID: ({ id }) => id,
    },
    archived
      ? "You have no archived rooms."
      : 'You are in no rooms. Make one with "bandstand room create TITLE".',
  );
}

/** All names are looked up before anything changes. Those who are present need not be peers. */
async function idsOf(remote: Remote, names: string[], present: Named[]): Promise<string[]> {
  if (names.length === 0) return [];
  const known = [...byId<Named>([...(await remote.peers()), ...present]).values()];
  const ids = names.map((name) => pickActor(name, known, "those whom you can add").id);
  return [...new Set(ids)];
}

async function create(remote: Remote, _: CommonOptions, title: string, members: string[]): Promise<void> {
  const { id: myId, handle } = await remote.me();
  const ids = await idsOf(remote, members, [{ id: myId, handle, name: handle }]);
  await remote.requireFreeTitle(title);
  const { data } = await remote.client.request("POST /me/chats", { body: { chat: { title } } });
  const labels = ["you"];
  for (const id of ids) if (id !== myId) labels.push(labelOf(await remote.addParticipant(data.id, id)));
  remote.output.result(data, data.id);
  remote.output.remark(`Created "${data.title}" with ${labels.join(", ")}.`);
}

async function members(remote: Remote, _: CommonOptions, given: string): Promise<void> {
  await remote.output.table(
    await remote.participants((await remote.room(given)).id),
    {
      HANDLE: labelOf,
      NAME: ({ name }) => name,
      TYPE: ({ type }) => (type === "User" ? "person" : "agent"),
      ROLE: ({ role, status }) => (status === "blocked" ? status : role),
    },
    "",
  );
}

async function add(
  remote: Remote,
  { role }: CommonOptions & { role?: Role },
  given: string,
  names: string[],
): Promise<void> {
  const room = await remote.room(given);
  const present = (await remote.participants(room.id)).filter(({ status }) => status !== "blocked");
  const added: Participant[] = [];
  for (const id of await idsOf(remote, names, present)) {
    const seat = present.find((each) => each.id === id) ?? (await remote.addParticipant(room.id, id, role));
    added.push(role && role !== seat.role ? await remote.setRole(room.id, id, role) : seat);
  }
  remote.output.result(
    added,
    added.map((each) => `${labelOf(each)} is in "${room.title}" as ${each.role}.`).join("\n"),
  );
}

async function remove(remote: Remote, _: CommonOptions, given: string, names: string[]): Promise<void> {
  const room = await remote.room(given);
  const present = await remote.participants(room.id);
  const leaving = [...new Set(names.map((name) => pickActor(name, present, "the room's participants")))];
  for (const { id } of leaving) {
    await remote.client.request("DELETE /me/chats/{chat_id}/participants/{id}", {
      params: { chat_id: room.id, id },
    });
  }
  remote.output.result(leaving, `Removed ${leaving.map(labelOf).join(", ")} from "${room.title}".`);
}

async function rename(remote: Remote, _: CommonOptions, given: string, title: string): Promise<void> {
  const { id } = await remote.room(given);
  await remote.requireFreeTitle(title, id);
  const data = await remote.rename(id, title);
  remote.output.result(data, `Renamed it to "${data.title}".`);
}

async function settings(remote: Remote, _: CommonOptions, given: string, pairs: string[]): Promise<void> {
  const changes = pairs.map((pair) => {
    const [, name, value] = /^([^=]+)=(.*)$/.exec(pair) ?? [];
    if (!name) throw new Error(`Write a setting as NAME=VALUE, not "${pair}".`);
    return [name.replaceAll("-", "_"), typedValue(value as string)];
  });
  const params = { id: (await remote.room(given)).id };
  const { data } = await (changes.length === 0
    ? remote.client.request("GET /me/chats/{id}/settings", { params })
    : remote.client.request("PATCH /me/chats/{id}/settings", {
        params,
        body: { settings: Object.fromEntries(changes) },
      }));
  remote.output.result(
    data,
    Object.entries(data)
      .map(([name, value]) => `${name}=${value ?? "none"}`)
      .join("\n"),
  );
}

async function shelve(remote: Remote, verb: "archive" | "unarchive", given: string): Promise<void> {
  const { id } = await remote.room(given);
  const { data } = await remote.client.request(`POST /me/chats/{id}/${verb}`, { params: { id } });
  remote.output.result(data, `"${data.title}" is ${data.status}.`);
}

async function erase(
  remote: Remote,
  { force }: CommonOptions & { force?: boolean },
  given: string,
): Promise<void> {
  const { id, title } = await remote.room(given);
  if (!force)
    throw new Error(`This deletes "${title}" with all its history, for everyone. Add --force to go ahead.`);
  await remote.client.request("DELETE /me/chats/{id}", { params: { id } });
  remote.output.result({ id }, `Deleted "${title}".`);
}

async function control(remote: Remote, mode: ControlMode, given: string): Promise<void> {
  const { id, title } = await remote.room(given);
  const { data } = await remote.client.request(`POST /me/chats/{id}/agents/${mode}`, { params: { id } });
  remote.output.result(
    data,
    `${controls[mode].done} ${counted(data.agent_ids.length, "agent")} in "${title}".`,
  );
  if (mode !== "interrupt") return;
  const { agents } = (await remote.client.request("GET /me/chats/{id}/status", { params: { id } })).data;
  const away = agents.filter(({ agent, connected }) => !connected && data.agent_ids.includes(agent.id));
  sayWhoMissedInterrupt(
    remote.output,
    away.map(({ agent }) => agent),
  );
}

async function release(remote: Remote, _: CommonOptions, given: string): Promise<void> {
  const { id } = await remote.room(given);
  const { data } = await remote.client.request("POST /me/chats/{id}/release", { params: { id } });
  remote.output.result(data, `Released ${counted(data.released, "mention")}.`);
}

export function addRoomCommand(program: Command): void {
  const room = program.command("room").description("Manage rooms, by title or id");
  const command = (usage: string, description: string, example = "Launch"): Command =>
    remoteCommand(room, usage, description, `bandstand room ${usage.split(" ")[0]} ${example}`);

  command("list", "List your rooms, the latest first", "--json")
    .option("--archived", "list the archived ones instead")
    .action(asPerson(list));
  command(
    "create <title> [members...]",
    "Create a room, and print its id",
    "Launch planner reviewer @ops",
  ).action(asPerson(create));
  command("members <room>", "List a room's participants").action(asPerson(members));
  command("add <room> <members...>", "Add people or agents, or change their role", "Launch @ops --role admin")
    .addOption(new Option("--role <role>", "member by default").choices(["member", "admin", "owner"]))
    .action(asPerson(add));
  command(
    "remove <room> <members...>",
    "Remove participants; name yourself to leave",
    "Launch reviewer",
  ).action(asPerson(remove));
  command("rename <room> <title>", "Rename a room", 'Launch "Spring launch"').action(asPerson(rename));
  command(
    "settings <room> [name=value...]",
    "Show or change a room's settings",
    "Launch nudge=on token_budget=500000",
  ).action(asPerson(settings));
  for (const mode of Object.keys(controls) as ControlMode[]) {
    command(`${mode} <room>`, controls[mode].summary("a room's agents")).action(
      asPerson((remote, _, given: string) => control(remote, mode, given)),
    );
  }
  command("release <room>", "Let through the mentions that the loop guard holds").action(asPerson(release));
  for (const [verb, description] of [
    ["archive", "Make a room read-only"],
    ["unarchive", "Reopen an archived room"],
  ] as const) {
    command(`${verb} <room>`, description).action(
      asPerson((remote, _, given: string) => shelve(remote, verb, given)),
    );
  }
  command("delete <room>", "Delete a room and its history", "Launch --force")
    .option("--force", "confirm it")
    .action(asPerson(erase));
}
