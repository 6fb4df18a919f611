import fc from "fast-check";
import { expect, test } from "vitest";
import { toolsFor } from "../../src/mcp/tools/index.js";
import { roomWithAgent } from "../support/workspace.js";
import { casesFor, patience, SEED, skipsStore } from "./runs.js";
import { encode, mangled, shapedLike } from "./values.js";

const toolCount = Object.values(toolsFor).flat().length;

test.skipIf(skipsStore)(
  "every MCP tool answers generated calls, valid and mangled, with no fault of the server's",
  patience,
  async () => {
    const { workspace, alice, bot } = await roomWithAgent();
    let successes = 0;
    for (const [type, caller] of Object.entries({ User: alice, Agent: bot })) {
      for (const { name, input } of toolsFor[type]) {
        const room = await alice.room(bot);
        const known = {
          ids: [room, await alice.say(room, "Hello", bot)],
          handles: [alice.handle, bot.handle],
        };
        // This clock stands still, so a wait would never end.
        const fixed = {
          ...("room" in input.shape && { room }),
          ...("wait_seconds" in input.shape && { wait_seconds: 0 }),
        };
        const shaped = shapedLike(input, known);
        const given = fc.oneof(
          shaped.map((each) => ({ ...each, ...fixed })),
          mangled(shaped).map((each) => ({ room: fixed.room, ...each, wait_seconds: fixed.wait_seconds })),
        );
        for (const args of fc.sample(given, {
          seed: SEED,
          numRuns: casesFor("tools", toolCount),
          unbiased: true,
        })) {
          const response = await fetch(`${workspace.url}/mcp`, {
            method: "POST",
            headers: {
              "x-api-key": caller.apiKey,
              "content-type": "application/json",
              accept: "application/json, text/event-stream",
            },
            body: encode({ jsonrpc: "2.0", id: 1, method: "tools/call", params: { name, arguments: args } }),
            signal: AbortSignal.timeout(30_000),
          });
          const text = await response.text();
          const what = `${name} ${fc.stringify(args).slice(0, 500)}`;
          expect(response.status, what).toBeLessThan(500);
          expect(text, what).not.toMatch(/internal_error|"code":-32603/);
          if (response.ok && !text.includes('"isError":true')) successes++;
        }
      }
    }
    expect(successes).toBeGreaterThan(casesFor("tools") / 10);
  },
);
