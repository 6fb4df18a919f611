import { expect } from "vitest";
import { channels } from "../../src/contract/channels/index.js";
import { ErrorBody } from "../../src/contract/envelopes.js";
import { NoPayload, replyPayload } from "../../src/contract/replies.js";
import { addressOf } from "../../src/contract/route.js";
import { routes } from "../../src/contract/routes/index.js";
import { checkAgainstBand } from "./band-openapi.js";
import { routeMatcher } from "./route-matcher.js";

const findRoute = routeMatcher(
  Object.entries(routes).flatMap(([key, spec]) => {
    const { method, paths } = addressOf(key, spec);
    return paths.map((path) => ({ method, path, spec }));
  }),
);

/** Parsing drops unknown keys, so the comparison also catches a field that the contract does not name. */
function expectExactly(schema, value, what) {
  const { data, error } = schema.safeParse(value);
  expect(error?.message, what).toBeUndefined();
  expect(value, what).toEqual(data);
}

export function checkResponse(method, path, status, body) {
  const what = `${method} ${path} ${status}`;
  const spec = findRoute(method, path)?.spec;
  if (status >= 400 && method !== "HEAD") expectExactly(ErrorBody, body, what);
  else if (status !== 204 && spec?.response && !spec.rawResponse) expectExactly(spec.response, body, what);
  if (status === 422) expect(body.error.details, what).toBeDefined();
  checkAgainstBand(method, path, status, body);
}

const plainReply = replyPayload();

/** `audience` is `users` or `agents`. */
export function checkFrame([, , topic, event, payload], audience) {
  const channel = channels[topic.split(":")[0]];
  const phx_reply = channel?.joinResponse ? replyPayload(channel.joinResponse) : plainReply;
  const schema = { phx_reply, phx_close: NoPayload }[event] ?? channel?.events[event]?.[audience];
  expect(schema, `${event} on ${topic} is not for ${audience}`).toBeDefined();
  expectExactly(schema, payload, `${event} on ${topic}`);
}
