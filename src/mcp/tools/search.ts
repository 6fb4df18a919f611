import { z } from "zod";
import { boundedText } from "../../contract/fields.js";
import { limits } from "../../contract/limits.js";
import { search } from "../../core/search/search.js";
import { roomIdOf } from "../lookup.js";
import { Cursor, defineTool, RoomName } from "../tool.js";
import { listViews, nextCursor } from "../views.js";

export const searchTool = defineTool({
  name: "search",
  description:
    "Find the messages and events that have all the given words, newest first, among those that you may " +
    "read. Whole words only: there are no wildcards or operators.",
  effect: "reads",
  input: z.strictObject({
    query: boundedText(limits.search_query_characters).trim().min(1),
    room: RoomName.optional().describe("Search this room only: its id or title."),
    cursor: Cursor,
  }),
  async run(context, { query, room, cursor }) {
    const { app, caller } = context;
    const chat_id = room && (await roomIdOf(context, room));
    const { data, metadata } = await search(app, caller, { q: query, chat_id, cursor, limit: 20 });
    const views = await listViews(app, data, query);
    const results = data.map((row, index) => ({
      ...views[index],
      room: room ? undefined : { id: row.chat_room_id, title: row.chat_room_title },
    }));
    return { results, ...nextCursor(metadata) };
  },
});
