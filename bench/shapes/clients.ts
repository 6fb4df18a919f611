import { startAgent } from "../../src/client/index.js";
import { callTool } from "../load/mcp-call.js";
import { messageText } from "../load/message-text.js";
import type { Room } from "../peers/roster.js";
import { formatNumber } from "../report.js";
import { median } from "../statistics.js";
import { HOST } from "../system/server-process.js";
import { type Shape, timed } from "./shapes.js";
import { mentionBody, type Stage } from "./stage.js";

/** Starts an agent that answers at least `turns` mentions. */
type StartAgent = (stage: Stage, room: Room, turns: number) => Promise<unknown>;

/** A person's mentions, each answered by an agent: first a backlog of them, then one at a time. */
function answering(name: string, title: string, start: StartAgent): Shape {
  return {
    name,
    roomCount: () => 1,
    async run(stage, [room], { turns }) {
      const [http, watcher] = [
        stage.http(room.watcher),
        await stage.listen(room.watcher, [`chat_room:${room.id}`]),
      ];
      let asked = 0;
      const ask = (): Promise<string> =>
        http.post(`/api/v1/me/chats/${room.id}/messages`, mentionBody(messageText(++asked), [room.agent]));
      const answered = (): Promise<void> => watcher.received(2 * asked);

      while (asked < turns) await ask();
      const working = start(stage, room, 2 * turns);
      const backlogMs = await timed(() => Promise.race([answered(), working.then(answered)]));
      const times: number[] = [];
      while (times.length < turns) times.push(await timed(() => ask().then(answered)));
      await working;
      const [each, all] = [formatNumber(median(times), 1), formatNumber(backlogMs / 1000, 1)];
      return [title, `a reply in ${each} ms, a backlog of ${formatNumber(turns, 0)} in ${all} s`];
    },
  };
}

const sdk = answering("sdk", "An agent on the SDK", async ({ server, site }, { agent }) => {
  const url = `http://${HOST}:${server.httpPort}`;
  const running = await startAgent({ url, apiKey: agent.apiKey, handler: () => "Done." });
  site.teardown.add(() => running.close());
});

const mcp = answering("mcp", "An agent on MCP", async ({ server: { httpPort } }, { agent }, turns) => {
  for (let turn = 0; turn < turns; turn++) {
    const { mention } = await callTool<{ mention: { id: string } }>(httpPort, agent, "wait_for_mention", {});
    await callTool(httpPort, agent, "reply", { message_id: mention.id, text: "Done." });
  }
});

export const CLIENT_SHAPES = [sdk, mcp];
