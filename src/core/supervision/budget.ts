import type { BudgetUnit } from "../../contract/inbox.js";
import type { RoomRow } from "../../store/tables/rooms.js";
import { settingsOf } from "../rooms/room-settings.js";
import { guardOf } from "./guard-state.js";

export interface Budget {
  unit: BudgetUnit;
  limit: number;
}

export function spentBudget(room: Pick<RoomRow, "settings" | "guard">): Budget | undefined {
  const { token_budget, message_budget } = settingsOf(room);
  const { tokens = 0, messages = 0 } = guardOf(room);
  if (token_budget !== null && tokens >= token_budget) return { unit: "tokens", limit: token_budget };
  if (message_budget !== null && messages >= message_budget)
    return { unit: "messages", limit: message_budget };
  return undefined;
}
