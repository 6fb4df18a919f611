import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Browser, PASSWORD, tokenOf, withPassword } from "../accounts/browser.js";

test("no key, password or token is in a log, an error, the metrics, an export or the store", async () => {
  const metricsToken = "token-for-metrics";
  const { workspace, admin, browser, link, newLink } = await withPassword({ metricsToken });
  const bot = await admin.agent("Bot");
  const room = await admin.room(bot);
  await bot.mark(room, await admin.say(room, "Go", bot), "processing", "failed");
  const jwt = Object.values(await admin.must("POST", "/me/token")).find((value) => /^eyJ/.test(value));
  const tokens = [admin.apiKey, bot.apiKey, jwt, tokenOf(link), tokenOf(await newLink())];
  tokens.push(...browser.cookies.values());

  const replies = [await new Browser(workspace).signIn(PASSWORD, PASSWORD)];
  for (const secret of [...tokens, PASSWORD]) {
    replies.push(await browser.request("POST", "/auth/password", `{"login":"alice","password":'${secret}'}`));
    replies.push(await admin.get("/me/profile", { "x-api-key": `${secret}x` }));
    replies.push(await admin.get(`/me/%zz?api_key=${secret}`), await admin.get(`/nothing?token=${secret}`));
    replies.push(await workspace.request("/metrics", { headers: { authorization: `Bearer ${secret}` } }));
    const refusal = await admin.connect({ api_key: `${secret}x` }).catch((error) => error);
    replies.push({ status: refusal.status, bytes: JSON.stringify(refusal) });
  }
  for (const secret of tokens) {
    replies.push(await admin.delete(`/me/keys/${secret}`));
    replies.push(await admin.get(`/socket/websocket&api_key=${secret}`));
  }
  expect(replies.filter(({ status }) => status < 400)).toEqual([]);
  replies.push(await workspace.request("/metrics", { headers: { authorization: `Bearer ${metricsToken}` } }));
  for (const format of ["json", "markdown"])
    replies.push(await admin.get(`/me/chats/${room}/export?format=${format}`));
  expect(replies.slice(-3).map(({ status }) => status)).toEqual([200, 200, 200]);

  await workspace.stop();
  const { dataDir } = workspace.storage;
  const places = {
    replies: replies.map(({ bytes }) => bytes).join(),
    logs: JSON.stringify(workspace.logs),
    store: readdirSync(dataDir)
      .map((name) => readFileSync(join(dataDir, name), "latin1"))
      .join(),
  };
  const parts = [...tokens.map((token) => token.slice(-16)), PASSWORD.slice(0, 9), metricsToken];
  for (const [place, text] of Object.entries(places))
    expect
      .soft(
        parts.filter((part) => text.includes(part)),
        place,
      )
      .toEqual([]);
});
