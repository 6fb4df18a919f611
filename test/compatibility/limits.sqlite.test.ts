import { expect, test } from "vitest";
import { limits } from "../../src/contract/limits.js";
import { times } from "../support/seed.js";
import { roomWithAgent } from "../support/workspace.js";

test("a key past its rate is told the limit and when to come back, and other keys go on", async () => {
  const { alice, bot } = await roomWithAgent({ rateLimit: 1 });
  const replies = await Promise.all(times(60, () => bot.get("/limits")));
  expect(replies.find(({ data }) => data).data).toEqual({
    ...limits,
    requests_per_second: 1,
    request_burst: 5,
  });
  const refused = replies.find(({ status }) => status === 429);
  expect([refused.error.code, refused.headers.get("retry-after")]).toEqual(["rate_limited", "1"]);
  expect(refused.error.message).toContain("limit of 1 requests a second");
  expect((await alice.get("/me/profile")).status).toBe(200);
});
