import type { Command } from "commander";
import { NotFoundError } from "../../client/errors.js";
import type { InboxItem } from "../../contract/inbox.js";
import { ambiguous, labelOf } from "../../core/names.js";
import { clip } from "../../core/text.js";
import { asPerson, type CommonOptions, remoteCommand } from "../remote/command.js";
import { textFrom } from "../remote/input.js";
import { indented, localTime, oneLine } from "../remote/output.js";
import { collect, type Remote } from "../remote/remote.js";
import { withText } from "../remote/rows.js";

/** Ids begin with their time of creation, so it is their ends that differ. */
const shortId = ({ id }: InboxItem): string => id.slice(-8);

function nextStep(item: InboxItem): string {
  switch (item.kind) {
    case "attention":
      return `bandstand inbox answer ${shortId(item)} TEXT`;
    case "failed":
      return `bandstand inbox retry ${shortId(item)} (or skip)`;
    case "stalled":
      return `bandstand status --room ${item.chat_room_id}`;
    case "loop":
      return `bandstand room release ${item.chat_room_id}`;
    case "budget":
      return `bandstand room settings ${item.chat_room_id} ${item.unit.slice(0, -1)}_budget=NUMBER`;
  }
}

const quoted = (text: string): string => text.trimEnd().replace(/^/gm, "> ");

function describe(item: InboxItem, details: string[]): string {
  const heading = `${shortId(item)}  ${localTime(item.since)}  ${item.kind} in "${item.room_title}"`;
  return `${heading}\n${indented([item.text, ...details, `Next: ${nextStep(item)}`].join("\n"))}`;
}

function briefly(item: InboxItem): string[] {
  if (!("excerpt" in item)) return [];
  const isCut = item.excerpt.endsWith("…");
  return [
    quoted(oneLine(item.excerpt)),
    ...(isCut ? [`All of it: bandstand inbox show ${shortId(item)}`] : []),
    ...(item.kind === "failed" ? [`Error: ${clip(oneLine(item.errors.at(-1) ?? ""), 300)}`] : []),
  ];
}

function itemsOf({ client }: Remote, chat_room_id?: string): Promise<InboxItem[]> {
  return collect(client.paginate("GET /me/inbox", { query: { chat_room_id } }));
}

async function itemNamed(remote: Remote, given: string): Promise<InboxItem> {
  const wanted = given.toLowerCase();
  const alike = (await itemsOf(remote)).filter((item) => [item.id, shortId(item)].includes(wanted));
  if (alike.length > 1)
    throw ambiguous(
      given,
      alike.map(({ id }) => id),
    );
  if (alike[0]) return alike[0];
  throw new NotFoundError(404, {
    code: "not_found",
    message: `Your inbox has no item ${given}. It may have been settled.`,
  });
}

async function list(remote: Remote, { room }: CommonOptions & { room?: string }): Promise<void> {
  const items = await itemsOf(remote, room === undefined ? undefined : (await remote.room(room)).id);
  remote.output.result(items, items.map((item) => describe(item, briefly(item))).join("\n\n"));
  if (items.length === 0) remote.output.remark("Nothing needs you.");
}

async function show(remote: Remote, _: CommonOptions, given: string): Promise<void> {
  const item = await itemNamed(remote, given);
  if (!("message_id" in item)) return remote.output.result(item, describe(item, []));
  const params = { chat_id: item.chat_room_id, id: item.message_id };
  // An owner gets the items of an agent's rooms without being able to read those rooms.
  const message = await remote.client.request("GET /me/chats/{chat_id}/messages/{id}", { params }).then(
    ({ data }) => withText(data),
    (error) => (error instanceof NotFoundError ? undefined : Promise.reject(error)),
  );
  const choices = message?.metadata.choices;
  const details = [
    quoted(message?.text ?? item.excerpt),
    ...(Array.isArray(choices) ? [`Choices: ${oneLine(choices.join(", "))}`] : []),
    ...(item.kind === "failed" ? item.errors.map((error) => `Error:\n${indented(error)}`) : []),
  ];
  remote.output.result({ ...item, message }, describe(item, details));
}

async function answer(remote: Remote, _: CommonOptions, given: string, words: string[]): Promise<void> {
  const { id } = await itemNamed(remote, given);
  const body = { message: { content: await textFrom(words) } };
  const { data } = await remote.client.request("POST /me/inbox/{id}/answer", { params: { id }, body });
  remote.output.result(data, `Answered ${data.recipients.map(labelOf).join(", ")}.`);
}

async function dismiss(remote: Remote, _: CommonOptions, given: string): Promise<void> {
  const { id } = await itemNamed(remote, given);
  await remote.client.request("POST /me/inbox/{id}/dismiss", { params: { id } });
  remote.output.result({ id }, "Dismissed.");
}

async function intervene(remote: Remote, verb: "retry" | "skip", given: string): Promise<void> {
  const item = await itemNamed(remote, given);
  if (item.kind !== "failed" && item.kind !== "stalled")
    throw new Error(`Only a failed or stalled mention takes ${verb}. For this item: ${nextStep(item)}`);
  const { data } = await remote.client.request(
    `POST /me/chats/{chat_id}/messages/{id}/deliveries/{agent_id}/${verb}`,
    {
      params: { chat_id: item.chat_room_id, id: item.message_id, agent_id: item.agent.id },
    },
  );
  const agent = labelOf(item.agent);
  remote.output.result(data, verb === "retry" ? `Sent it to ${agent} again.` : `${agent} will not get it.`);
}

export function addInboxCommand(program: Command): void {
  const inbox = program
    .command("inbox")
    .description("See and settle what needs you: questions, failures, stalls");
  const command = (usage: string, description: string, example = "3f9c01ab"): Command =>
    remoteCommand(inbox, usage, description, `bandstand inbox ${usage.split(" ")[0]} ${example}`);

  command("list", "List the items, newest first", "--room Launch")
    .option("--room <room>", "of this room only")
    .action(asPerson(list));
  command("show <item>", "Show an item with its whole message and errors").action(asPerson(show));
  command(
    "answer <item> [text...]",
    "Answer an agent's question",
    '3f9c01ab "Use the staging database"',
  ).action(asPerson(answer));
  for (const [verb, description] of [
    ["retry", "Send a failed or stalled mention again"],
    ["skip", "Take a failed or stalled mention out of the agent's queue"],
  ] as const) {
    command(`${verb} <item>`, description).action(
      asPerson((remote, _, given: string) => intervene(remote, verb, given)),
    );
  }
  command("dismiss <item>", "Hide an item, and leave its cause as it is").action(asPerson(dismiss));
}
