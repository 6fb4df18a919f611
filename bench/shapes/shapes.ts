import { runLoad } from "../load/closed-loop.js";
import type { HttpConnection } from "../load/http-connection.js";
import { messageText } from "../load/message-text.js";
import type { Room } from "../peers/roster.js";
import { formatNumber } from "../report.js";
import { median } from "../statistics.js";
import { idIn, inLanes, LANES, mentionBody, type Stage } from "./stage.js";

export interface Sizes {
  seconds: number;
  agents: number;
  rooms: number;
  sockets: number;
  backlog: number;
  turns: number;
}

/** A way to load the server that the comparison with the peers does not cover. */
export interface Shape {
  name: string;
  roomCount(sizes: Sizes): number;
  /** Resolves to what was done, and how it went. */
  run(stage: Stage, rooms: [Room, ...Room[]], sizes: Sizes): Promise<[string, string]>;
}

const whole = (value: number): string => formatNumber(value, 0);
const roomPath = (room: Pick<Room, "id">): string => `/api/v1/agent/chats/${room.id}`;
const topicOf = (room: Pick<Room, "id">): string => `chat_room:${room.id}`;

export async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

async function perSecond(operations: (() => Promise<unknown>)[], seconds: number): Promise<number> {
  const load = { lanes: operations.map((operation) => () => timed(operation)), seconds, pauseMs: 0 };
  await runLoad({ ...load, seconds: seconds / 2 });
  let count = 0;
  const ms = await timed(async () => {
    count = (await runLoad(load)).length;
  });
  return (count * 1000) / ms;
}

export async function finish(http: HttpConnection, room: Pick<Room, "id">, id: string): Promise<void> {
  await http.post(`${roomPath(room)}/messages/${id}/processing`);
  await http.post(`${roomPath(room)}/messages/${id}/processed`);
}

export function toolEvents(): string[] {
  return Array.from({ length: 50 }, (_, index) => {
    let content = "";
    for (let serial = index * 150; content.length < (index + 1) * 1000; serial++)
      content += messageText(serial);
    return JSON.stringify({ event: { message_type: "tool_result", content } });
  });
}

const toolTraffic: Shape = {
  name: "events",
  roomCount: () => LANES,
  async run(stage, rooms, { seconds }) {
    const bodies = toolEvents();
    let serial = 0;
    const operations = rooms.map(async (room) => {
      const [http, watcher] = [stage.http(room.agent), await stage.listen(room.watcher, [topicOf(room)])];
      let sent = 0;
      return async () => {
        await http.post(`${roomPath(room)}/events`, bodies[serial++ % bodies.length]);
        await watcher.received(++sent);
      };
    });
    const rate = await perSecond(await Promise.all(operations), seconds);
    const megabytes = (rate * bodies.join("").length) / bodies.length / 1e6;
    return [
      `Tool events of 1 to 50 KB in ${rooms.length} rooms`,
      `${whole(rate)}/s, ${whole(megabytes)} MB/s`,
    ];
  },
};

const hotRoom: Shape = {
  name: "hot-room",
  roomCount: () => 1,
  async run(stage, [room], { seconds }) {
    const sockets = await Promise.all(
      [room.agent, room.watcher].map((m) => stage.listen(m, [topicOf(room)])),
    );
    let sent = 0;
    const send = (http: HttpConnection) => () =>
      http.post(`${roomPath(room)}/messages`, mentionBody(messageText(++sent), [room.agent]));
    const rate = await perSecond(stage.lanes(room.sender).map(send), seconds);
    await Promise.all(sockets.map((socket) => socket.received(sent)));
    return [`${LANES} senders in one room`, `${whole(rate)} deliveries/s`];
  },
};

const manyAgents: Shape = {
  name: "many-agents",
  roomCount: ({ agents }) => agents,
  async run(stage, rooms, { seconds }) {
    const [room] = rooms;
    const agents = rooms.map(({ agent }) => agent);
    const owner = stage.http(room.watcher);
    for (const { id } of agents.slice(1)) {
      const body = JSON.stringify({ participant: { participant_id: id } });
      await owner.post(`/api/v1/me/chats/${room.id}/participants`, body);
    }
    const sockets = await Promise.all([room.watcher, ...agents].map((m) => stage.listen(m, [topicOf(room)])));
    const [sender, workers] = [stage.http(room.sender), agents.map((agent) => stage.http(agent))];
    const woken: number[] = [];
    async function cycle(): Promise<void> {
      const start = performance.now();
      const reply = await sender.post(
        `${roomPath(room)}/messages`,
        mentionBody(messageText(woken.length), agents),
      );
      await Promise.all(sockets.map((socket) => socket.received(woken.length + 1)));
      woken.push(performance.now() - start);
      await Promise.all(workers.map((http) => finish(http, room, idIn(reply))));
    }
    const cycles = await runLoad({ lanes: [() => timed(cycle)], seconds, pauseMs: 0 });
    const [toWake, toFinish] = [woken, cycles].map((times) => formatNumber(median(times), 1));
    return [
      `A message to ${agents.length} agents`,
      `all woken in ${toWake} ms, all processed in ${toFinish} ms`,
    ];
  },
};

const manyRooms: Shape = {
  name: "many-rooms",
  roomCount: () => 1,
  async run(stage, [{ agent }], { rooms }) {
    const topics: string[] = [];
    await inLanes(stage.lanes(agent), rooms, async (http) =>
      topics.push(topicOf({ id: idIn(await http.post("/api/v1/agent/chats", '{"chat":{}}')) })),
    );
    const ms = await timed(() => stage.listen(agent, topics));
    return [`An agent connects and joins ${whole(rooms)} rooms`, `${whole(ms)} ms`];
  },
};

const reconnects: Shape = {
  name: "reconnects",
  roomCount: () => LANES,
  async run(stage, rooms, { sockets }) {
    const connect = (_: unknown, index: number) => {
      const room = rooms[index % rooms.length] as Room;
      return stage.listen(index < rooms.length ? room.agent : room.watcher, [topicOf(room)]);
    };
    const connectAll = (): Promise<unknown> => Promise.all(Array.from({ length: sockets }, connect));
    await connectAll();
    await stage.server.whileStopped(async () => {});
    const seconds = formatNumber((await timed(connectAll)) / 1000, 1);
    return [`${whole(sockets)} sockets reconnect at once after a restart`, `all joined in ${seconds} s`];
  },
};

const backlog: Shape = {
  name: "backlog",
  roomCount: () => 1,
  async run(stage, [room], { backlog: count }) {
    await inLanes(stage.lanes(room.sender), count, (http, index) =>
      http.post(`${roomPath(room)}/messages`, mentionBody(messageText(index), [room.agent])),
    );
    const ids: string[] = [];
    const keepId = (frame: string): number => ids.push(JSON.parse(frame)[4].id);
    const pushed = await timed(async () => {
      await (await stage.listen(room.agent, [`agent_inbox:${room.agent.id}`], keepId)).received(count);
    });
    if (new Set(ids).size !== count) throw new Error("The inbox repeated a mention");
    const marked = await timed(() =>
      inLanes(stage.lanes(room.agent), count, (http, index) => finish(http, room, ids[index] as string)),
    );
    const [first, second] = [pushed, marked].map((ms) => formatNumber(ms / 1000, 1));
    return [
      `A backlog of ${whole(count)} on \`agent_inbox\``,
      `pushed in ${first} s, processed in ${second} s`,
    ];
  },
};

const restarts: Shape = {
  name: "start",
  roomCount: () => LANES,
  async run({ server }) {
    const times: number[] = [];
    while (times.length < 3) {
      let stoppedAt = 0;
      await server.whileStopped(async () => {
        stoppedAt = performance.now();
      });
      times.push(performance.now() - stoppedAt);
    }
    return ["From starting the process to a healthy answer", `${whole(median(times))} ms`];
  },
};

export const SHAPES = [restarts, toolTraffic, hotRoom, manyAgents, manyRooms, reconnects, backlog];
