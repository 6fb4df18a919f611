import { join } from "node:path";
import type { Protocol } from "../load/subscription.js";
import type { Member, Room } from "../peers/roster.js";
import { inventRooms, startPeer } from "./peer-setup.js";
import type { Target } from "./target.js";

const Packet = {
  Open: "0",
  Ping: "2",
  Pong: "3",
  Connect: "40",
  Event: "42",
  Ack: "43",
  ConnectError: "44",
} as const;
const MESSAGE_CREATED = `${Packet.Event}["message_created"`;

export const socketio: Target = {
  name: "socketio",
  description: "Socket.IO, Express and SQLite; a synced commit per request",
  async start(options) {
    const rooms = inventRooms(options.roomCount);
    const args = [join(options.folder, "chat.db")];
    const { port, pid } = await startPeer(options, { script: "socketio-server.ts", rooms, args });
    return {
      httpPort: port,
      rooms,
      serverPids: [pid],
      databasePids: [],
      protocol: (member, room) => socketioProtocol(port, member, room),
    };
  },
};

function socketioProtocol(port: number, { apiKey }: Member, room: Room): Protocol {
  return {
    port,
    path: "/socket.io/?EIO=4&transport=websocket",
    onFrame(frame, session) {
      if (frame.startsWith(MESSAGE_CREATED)) session.messageCreated(frame);
      else if (frame === Packet.Ping) session.send(Packet.Pong);
      else if (frame.startsWith(Packet.Open)) session.send(Packet.Connect + JSON.stringify({ apiKey }));
      else if (frame.startsWith(Packet.Connect)) session.send(`${Packet.Event}1["join","${room.id}"]`);
      else if (frame === `${Packet.Ack}1["ok"]`) session.joined();
      else if (frame.startsWith(Packet.Ack) || frame.startsWith(Packet.ConnectError)) session.refused(frame);
    },
  };
}
