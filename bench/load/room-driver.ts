import type { Member, Room } from "../peers/roster.js";
import type { Deployment } from "../targets/target.js";
import { HttpConnection } from "./http-connection.js";
import { messageText, serialIn } from "./message-text.js";
import { type Subscription, subscribe } from "./subscription.js";

const PATIENCE_MS = 10_000;
const CONCURRENT_JOINS = 100;

/**
 * Plays everyone in one room, with one message under way at a time. Every socket must get every message
 * exactly once; anything else rejects the operation, or the next one.
 */
export class RoomDriver {
  private readonly deployment: Deployment;
  private readonly room: Room;
  private readonly nextSerial: () => number;
  private readonly messagesPath: string;
  private readonly senderHttp: HttpConnection;
  private readonly agentHttp: HttpConnection;
  private readonly subscriptions: Subscription[] = [];
  private readonly watchdog = setInterval(() => this.checkProgress(), 1000);
  private serial = 0;
  private framesDue = 0;
  private onAllFrames: (() => void) | undefined;
  private operation: { startedAt: number; reject(error: Error): void } | undefined;
  private fault: Error | undefined;
  framesChecked = 0;

  constructor(deployment: Deployment, room: Room, nextSerial: () => number) {
    this.deployment = deployment;
    this.room = room;
    this.nextSerial = nextSerial;
    this.messagesPath = `/api/v1/agent/chats/${room.id}/messages`;
    this.senderHttp = new HttpConnection(deployment.httpPort, room.sender.apiKey);
    this.agentHttp = new HttpConnection(deployment.httpPort, room.agent.apiKey);
  }

  connectAgent(): Promise<void> {
    return this.connect(this.room.agent);
  }

  async connectWatchers(count: number): Promise<void> {
    for (let connected = 0; connected < count; connected += CONCURRENT_JOINS) {
      const length = Math.min(CONCURRENT_JOINS, count - connected);
      await Promise.all(Array.from({ length }, () => this.connect(this.room.watcher)));
    }
  }

  /** Milliseconds from the POST until its reply and every frame are in. */
  deliver(): Promise<number> {
    return this.time(() => this.sendMessage());
  }

  /** Milliseconds for a delivery, then `/processing`, then `/processed`. */
  cycle(): Promise<number> {
    return this.time(async () => {
      const { data } = JSON.parse(await this.sendMessage());
      await this.agentHttp.post(`${this.messagesPath}/${data.id}/processing`);
      await this.agentHttp.post(`${this.messagesPath}/${data.id}/processed`);
    });
  }

  throwIfFaulty(): void {
    if (this.fault) throw this.fault;
  }

  close(): void {
    this.fail("the run was stopped");
    clearInterval(this.watchdog);
    this.senderHttp.close();
    this.agentHttp.close();
    for (const subscription of this.subscriptions) subscription.close();
  }

  private connect(member: Member): Promise<void> {
    this.throwIfFaulty();
    let lastSerial = this.serial;
    const subscription = subscribe(this.deployment.protocol(member, this.room), {
      onMessage: (frame) => {
        const serial = serialIn(frame);
        if (serial !== this.serial || serial === lastSerial) {
          return this.fail(`${member.name} got a repeated or stray message: ${frame}`);
        }
        lastSerial = serial;
        this.framesChecked++;
        if (--this.framesDue === 0) this.onAllFrames?.();
      },
      onClose: (reason) => this.fail(`${member.name} lost a socket: ${reason}`),
    });
    this.subscriptions.push(subscription);
    return subscription.joined;
  }

  private async sendMessage(): Promise<string> {
    this.serial = this.nextSerial();
    this.framesDue = this.subscriptions.length;
    const allFrames = new Promise<void>((resolve) => {
      this.onAllFrames = resolve;
    });
    const reply = await this.senderHttp.post(
      this.messagesPath,
      `{"message":{"content":"${messageText(this.serial)}","mentions":[{"id":"${this.room.agent.id}"}]}}`,
    );
    await allFrames;
    return reply;
  }

  private time(work: () => Promise<unknown>): Promise<number> {
    return new Promise((resolve, reject) => {
      this.throwIfFaulty();
      const startedAt = performance.now();
      this.operation = { startedAt, reject };
      work().then(() => {
        this.operation = undefined;
        resolve(performance.now() - startedAt);
      }, reject);
    });
  }

  private checkProgress(): void {
    if (!this.operation || performance.now() - this.operation.startedAt < PATIENCE_MS) return;
    const sockets = `${this.framesDue} of ${this.subscriptions.length} sockets`;
    const problem = this.framesDue > 0 ? `is missing from ${sockets}` : "has an unanswered request";
    this.fail(`message ${this.serial} ${problem} after ${PATIENCE_MS / 1000} s`);
  }

  private fail(problem: string): void {
    this.fault ??= new Error(`room ${this.room.id}: ${problem}`);
    this.operation?.reject(this.fault);
  }
}
