import { isDeepStrictEqual } from "node:util";
import { BandstandError, messageOf } from "../../client/errors.js";
import type { OwnedAgent } from "../../contract/identity.js";
import type { Participant, Role, RoomDetails } from "../../contract/rooms.js";
import { groupBy } from "../../core/collections.js";
import {
  findActorNamed,
  foldName,
  labelOf,
  type Named,
  pickActor,
  pickRoom,
  slugOf,
} from "../../core/names.js";
import type { AgentKeys } from "../agent-keys.js";
import { agentChanges, newAgent } from "../remote/agent-fields.js";
import { collect, type Remote } from "../remote/remote.js";
import { type Path, refuse, type TeamAgent, type TeamFile, type TeamRoom } from "./team-file.js";

export interface Step {
  change: "create_agent" | "update_agent" | "create_room" | "update_room" | "add_member" | "set_role";
  text: string;
  run(): Promise<unknown>;
}

export interface Plan {
  steps: Step[];
  /** The handles of agents that exist, and whose keys this machine does not have. */
  keyless: string[];
}

/** The wanted fields that are set and differ from the current ones. */
function differences<Fields extends object>(wanted: Fields, current: object): Partial<Fields> {
  const differs = ([name, value]: [string, unknown]): boolean =>
    value !== undefined && !isDeepStrictEqual(value, (current as Record<string, unknown>)[name]);
  return Object.fromEntries(Object.entries(wanted).filter(differs)) as Partial<Fields>;
}

/** Reads and checks everything before the first step, so that a faulty file changes nothing. */
class Planner {
  readonly plan: Plan = { steps: [], keyless: [] };
  readonly problems: string[] = [];
  /** The file's agents. One that is yet to be made gets its id when its step has run. */
  readonly #declared: Named[] = [];

  constructor(
    readonly remote: Remote,
    readonly team: TeamFile,
    readonly keys: AgentKeys,
    readonly me: Named,
    readonly peers: Named[],
  ) {}

  async check(path: Path, work: () => unknown): Promise<void> {
    try {
      await work();
    } catch (error) {
      if (error instanceof BandstandError) throw error;
      this.problems.push(`${this.team.placeOf(path)}: ${messageOf(error)}`);
    }
  }

  agent({ name, ...given }: TeamAgent, alike: OwnedAgent[] = []): void {
    const { client } = this.remote;
    const fields = agentChanges(given);
    const current = alike.find((each) => each.name === name) ?? findActorNamed(name, alike);
    const declared = {
      id: current?.id ?? "",
      name,
      handle: current?.handle ?? `${this.me.handle}/${slugOf(name)}`,
    };
    this.#declared.push(declared);
    if (!current) {
      this.#add("create_agent", `Create the agent ${name}`, async () => {
        const agent = newAgent(name, fields);
        const { data } = await client.request("POST /me/agents/register", { body: { agent } });
        await this.keys.save(data.agent, data.credentials.api_key);
        declared.id = data.agent.id;
      });
      return;
    }
    if (!this.keys.find(current)) this.plan.keyless.push(current.handle);
    const agent = differences(fields, current);
    const changed = Object.keys(agent).join(", ");
    if (!changed) return;
    this.#add("update_agent", `Update @${current.handle}: ${changed}`, () =>
      client.request("PATCH /me/agents/{id}", { params: { id: current.id }, body: { agent } }),
    );
  }

  async room(wanted: TeamRoom, path: Path, alike: RoomDetails[] = []): Promise<void> {
    const { remote } = this;
    const { title } = wanted;
    const current = pickRoom(title, alike);
    const room = { id: current?.id ?? "", title };
    const present = current
      ? await remote.participants(current.id)
      : [{ ...this.me, role: "owner" } as Participant];
    if (current?.status === "archived")
      throw new Error(`"${title}" is archived. Reopen it, or choose another title.`);
    if (present.find(({ id }) => id === this.me.id)?.role !== "owner")
      throw new Error(`You are in a room called "${title}" that you do not own. Choose another title.`);
    if (!current) {
      this.#add("create_room", `Create the room "${title}"`, async () => {
        room.id = (await remote.client.request("POST /me/chats", { body: { chat: { title } } })).data.id;
      });
    }
    await this.#configure(room, wanted);
    const seen = new Set<Named>();
    for (const [index, { name, role }] of wanted.members.entries()) {
      await this.check([...path, "members", index], () => {
        const member = this.#memberNamed(name);
        if (seen.has(member)) throw new Error(`${labelOf(member)} is listed twice.`);
        seen.add(member);
        this.#seat(
          room,
          member,
          role ?? undefined,
          present.find(({ id }) => id === member.id),
        );
      });
    }
  }

  async #configure(room: { id: string; title: string }, { goal, settings }: TeamRoom): Promise<void> {
    const { client } = this.remote;
    const { id, title } = room;
    const board =
      id && goal
        ? await client.request("GET /me/chats/{chat_id}/board", { params: { chat_id: id } })
        : undefined;
    if (goal && goal !== board?.data.goal_title) {
      this.#add("update_room", `Set the goal of "${title}"`, () =>
        client.request("PUT /me/chats/{chat_id}/board", {
          params: { chat_id: room.id },
          body: { goal_title: goal },
        }),
      );
    }
    const current =
      id && settings ? (await client.request("GET /me/chats/{id}/settings", { params: { id } })).data : {};
    const changes = differences(settings ?? {}, current);
    const changed = Object.keys(changes).join(", ");
    if (!changed) return;
    this.#add("update_room", `Set ${changed} in "${title}"`, () =>
      client.request("PATCH /me/chats/{id}/settings", {
        params: { id: room.id },
        body: { settings: changes },
      }),
    );
  }

  /** A name means the file's own agent first. With an @, a person's handle outranks it. */
  #memberNamed(given: string): Named {
    const others = [this.me, ...this.peers].filter(
      ({ id }) => !this.#declared.some((agent) => agent.id === id),
    );
    const own = given.startsWith("@") ? undefined : findActorNamed(given, this.#declared);
    return own ?? pickActor(given, [...this.#declared, ...others], "the file's agents and your peers");
  }

  #seat(
    room: { id: string; title: string },
    member: Named,
    role: Role | undefined,
    seat: Participant | undefined,
  ): void {
    const { remote } = this;
    const who = member.id ? labelOf(member) : member.name;
    if (seat?.status === "blocked") throw new Error(`${who} is blocked in "${room.title}".`);
    if (!seat) {
      this.#add("add_member", `Add ${who} to "${room.title}"${role ? ` as ${role}` : ""}`, () =>
        remote.addParticipant(room.id, member.id, role),
      );
    } else if (role && role !== seat.role) {
      if (member === this.me) throw new Error("You stay the owner of the rooms in your file.");
      this.#add("set_role", `Make ${who} ${role} of "${room.title}"`, () =>
        remote.setRole(room.id, member.id, role),
      );
    }
  }

  #add(change: Step["change"], text: string, run: Step["run"]): void {
    this.plan.steps.push({ change, text, run });
  }
}

export async function planTeam(remote: Remote, team: TeamFile, keys: AgentKeys): Promise<Plan> {
  const [me, peers, agents, rooms] = await Promise.all([
    remote.me(),
    remote.peers(),
    remote.agents(),
    collect(remote.rooms()),
  ]);
  const planner = new Planner(remote, team, keys, { id: me.id, handle: me.handle, name: me.handle }, peers);
  const agentsByName = groupBy(agents, ({ name }) => foldName(name));
  const roomsByTitle = groupBy(rooms, ({ title }) => foldName(title));
  for (const [index, agent] of team.agents.entries()) {
    await planner.check(["agents", index], () =>
      planner.agent(agent, agentsByName.get(foldName(agent.name))),
    );
  }
  for (const [index, room] of team.rooms.entries()) {
    const path = ["rooms", index];
    await planner.check(path, () => planner.room(room, path, roomsByTitle.get(foldName(room.title))));
  }
  return planner.problems.length > 0 ? refuse(planner.problems) : planner.plan;
}
