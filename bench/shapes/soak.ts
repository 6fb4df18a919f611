import { statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { messageText } from "../load/message-text.js";
import { printHead, printRow } from "../markdown-table.js";
import type { Room } from "../peers/roster.js";
import { formatNumber } from "../report.js";
import { residentKib } from "../system/process-usage.js";
import { HOST } from "../system/server-process.js";
import { finish, toolEvents } from "./shapes.js";
import { idIn, mentionBody, type Stage } from "./stage.js";

const TURNS_PER_ROOM = 20;
const PAUSE_MS = 100;
const REPORTS = 10;

/** Keeps making a room, connecting to it, working in it, disconnecting, and deleting every other one. */
async function churn(stage: Stage, team: Room, events: string[], goOn: () => boolean): Promise<void> {
  const { watcher, sender, agent } = team;
  const [owner, sending, working] = [stage.http(watcher), stage.http(sender), stage.http(agent)];
  for (let life = 0, running = true; running; life++) {
    const id = idIn(await owner.post("/api/v1/me/chats", '{"chat":{}}'));
    for (const member of [sender, agent]) {
      const body = JSON.stringify({ participant: { participant_id: member.id } });
      await owner.post(`/api/v1/me/chats/${id}/participants`, body);
    }
    const topics = [`chat_room:${id}`];
    const sockets = await Promise.all([stage.listen(agent, topics), stage.listen(watcher, topics)]);
    for (let turn = 1; turn <= TURNS_PER_ROOM && running; turn++) {
      const body = mentionBody(messageText(life * TURNS_PER_ROOM + turn), [agent]);
      const reply = await sending.post(`/api/v1/agent/chats/${id}/messages`, body);
      await sockets[0].received(turn);
      await working.post(`/api/v1/agent/chats/${id}/events`, events[turn % 5]);
      await finish(working, { id }, idIn(reply));
      await sleep(PAUSE_MS);
      running = goOn();
    }
    for (const socket of sockets) socket.close();
    if (life % 2 === 0) continue;
    const url = `http://${HOST}:${stage.server.httpPort}/api/v1/me/chats/${id}`;
    const response = await fetch(url, { method: "DELETE", headers: { "x-api-key": watcher.apiKey } });
    const text = await response.text();
    if (!response.ok) throw new Error(`A room was not deleted: ${text}`);
  }
}

export async function soak(stage: Stage, minutes: number): Promise<void> {
  const { rooms, serverPids } = stage.server;
  const fileMib = (name: string): number => statSync(join(stage.site.folder, "data", name)).size / 2 ** 20;
  let [turns, reports] = [0, 0];
  function goOn(): boolean {
    turns++;
    return reports < REPORTS;
  }
  async function report(): Promise<void> {
    printHead("Under churn:", "Minute", "Turns", "Resident, MiB", "WAL, MiB", "Store, MiB");
    while (reports < REPORTS) {
      await sleep((minutes * 60_000) / REPORTS);
      const figures = [
        turns,
        residentKib(serverPids) / 1024,
        ...["-wal", ""].map((end) => fileMib(`bandstand.db${end}`)),
      ];
      printRow(formatNumber((minutes * ++reports) / REPORTS, 1), ...figures.map((n) => formatNumber(n, 0)));
    }
  }
  const events = toolEvents();
  await Promise.all([report(), ...rooms.map((team) => churn(stage, team, events, goOn))]);
}
