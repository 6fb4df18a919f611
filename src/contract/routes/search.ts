import { z } from "zod";
import { CursorMetadata, CursorQuery, list } from "../envelopes.js";
import { boundedText, IdInput } from "../fields.js";
import { limits } from "../limits.js";
import { ListedEvent, Message } from "../messages.js";
import { defineRoutes, onBothApis } from "../route.js";

export const SearchQuery = CursorQuery.extend({
  q: boundedText(limits.search_query_characters)
    .optional()
    .describe("Words that must all occur, in any order. Case, accents and punctuation are ignored."),
  chat_id: IdInput.optional().describe("Search this room only."),
});
export type SearchQuery = z.infer<typeof SearchQuery>;

const room = { chat_room_title: z.string() };
export const SearchResult = z
  .discriminatedUnion("message_type", [Message.extend(room), ListedEvent.extend(room)])
  .meta({ id: "SearchResult" });
export type SearchResult = z.infer<typeof SearchResult>;

export const searchRoutes = defineRoutes({
  ...onBothApis("GET", "/search", {
    summary: "Search the messages and events that you may read, newest first",
    query: SearchQuery,
    response: list(SearchResult, CursorMetadata),
  }),
});
