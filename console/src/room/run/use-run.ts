import { keepPreviousData, useQuery } from "@tanstack/react-query";
import type { Message } from "bandstand/client";
import { useMemo } from "react";
import type { RoomSettings } from "#contract/room-settings";
import { client } from "../../data/client";
import { SECOND } from "../../ui/format";
import { useNow } from "../../ui/time";
import { type Run, runOf, silentSpans } from "./lanes";
import { lengthOf, merged, type Stretch } from "./stretches";

const REDRAW_MS = 5 * SECOND;

interface Search extends Stretch {
  agentId: string;
}

async function readSilences(roomId: string, { agentId, from, to }: Search): Promise<[string, Stretch[]]> {
  const { data } = await client.request("GET /me/chats/{chat_id}/participants/{id}/silences", {
    params: { chat_id: roomId, id: agentId },
    query: { from: new Date(from).toISOString(), to: new Date(to).toISOString() },
  });
  return [
    agentId,
    data.silences.map((silence) => ({ from: Date.parse(silence.from), to: Date.parse(silence.to) })),
  ];
}

/** Messages tell of turns and waits. Whether a long turn was also a silent one, only the server can tell. */
export function useRun(roomId: string, messages: Message[], settings: RoomSettings): Run {
  const tick = useNow((time) => time - (time % REDRAW_MS));
  const now = Math.max(tick, Date.parse(messages.at(-1)?.inserted_at ?? "") || 0);
  const threshold = settings.silent_after_seconds * SECOND;
  const run = useMemo(() => runOf(messages, settings, now), [messages, settings, now]);
  const searches = run.lanes.flatMap(({ actor, turns }): Search[] => {
    const long = merged(turns).filter((turn) => lengthOf(turn) >= threshold);
    return long[0] ? [{ agentId: actor.id, from: long[0].from, to: (long.at(-1) as Stretch).to }] : [];
  });
  const { data: silences } = useQuery({
    queryKey: ["silences", roomId, threshold, searches],
    queryFn: async () => new Map(await Promise.all(searches.map((search) => readSilences(roomId, search)))),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  return useMemo(() => {
    const lanes = run.lanes.map((lane) => ({
      ...lane,
      silences: silentSpans(lane.turns, silences?.get(lane.actor.id) ?? [], threshold),
    }));
    return { ...run, lanes };
  }, [run, silences, threshold]);
}
