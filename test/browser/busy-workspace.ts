import { MINUTE } from "../../src/core/clock.js";
import { startWorkspace } from "../support/workspace.js";

export async function titledRoom(owner, title, ...members) {
  const room = await owner.room(...members);
  await owner.must("PATCH", `/me/chats/${room}`, { chat: { title } });
  return room;
}

export async function describedAgent(owner, name, description, more = {}) {
  const agent = await owner.agent(name);
  await owner.must("PATCH", `/me/agents/${agent.id}`, { agent: { description, ...more } });
  return agent;
}

export const goOnline = (agent) => agent.listen(`agent_inbox:${agent.id}`);

export function remember(agent, content, more = {}) {
  const memory = {
    system: "long_term",
    type: "semantic",
    segment: "user",
    thought: "It came up twice.",
    content,
    ...more,
  };
  return agent.must("POST", "/agent/memories", { memory });
}

export async function failOnce(sender, agent, room, content, error) {
  const id = await sender.say(room, content, agent);
  await agent.mark(room, id, "processing");
  await agent.must("POST", `/agent/chats/${room}/messages/${id}/failed`, { error });
  return id;
}

/** A workspace with something on every screen of `owner`, its admin. */
export async function busyWorkspace() {
  const workspace = await startWorkspace();
  const owner = await workspace.user("ops", { admin: true });
  const other = await workspace.user("research");
  await workspace.user("design");
  const planner = await describedAgent(owner, "Planner", "Breaks a goal into tasks and hands them out.", {
    shared_with_organization: true,
  });
  const coder = await describedAgent(owner, "Coder", "Writes and tests changes to the billing service.");
  const reviewer = await describedAgent(owner, "Reviewer", "Reviews each change and points out risks.", {
    listed_in_directory: true,
    tags: ["review", "security"],
  });
  const deployer = await describedAgent(
    owner,
    "Deployer",
    "Ships approved builds to staging and production.",
  );
  const analyst = await describedAgent(other, "Analyst", "Answers questions from the data warehouse.", {
    listed_in_directory: true,
    tags: ["sql"],
  });
  const translator = await describedAgent(
    other,
    "Translator",
    "Translates release notes into six languages.",
    { listed_in_directory: true },
  );

  const archived = await titledRoom(owner, "Spring launch", planner);
  await owner.must("POST", `/me/chats/${archived}/archive`);
  const notes = await titledRoom(owner, "Release notes", planner, other);
  const deploys = await titledRoom(owner, "Nightly deploys", deployer, coder);
  const billing = await titledRoom(owner, "Billing migration", planner, coder, reviewer);
  await other.say(notes, "The draft of the invoice section is ready.", owner);
  await planner.say(notes, "I moved the invoice changes to the top.", other);
  await owner.say(deploys, "Ship build 412 to staging.", deployer);
  await failOnce(
    owner,
    coder,
    deploys,
    "Rebuild the invoice fixtures.",
    "ECONNREFUSED: the staging database is not up",
  );
  await workspace.clock.advance(6 * MINUTE);
  await Promise.all([planner, coder, reviewer].map(goOnline));
  await reviewer.emit(
    billing,
    "attention",
    "The migration drops invoices.legacy_total. Keep a copy for one release?",
    { kind: "question", blocking: true, choices: ["Keep a copy", "Drop it"] },
  );
  await workspace.clock.advance(MINUTE);

  await analyst.must("POST", "/agent/contacts/add", {
    handle: owner.handle,
    message: "I can report on billing each morning.",
  });
  await owner.must("POST", "/me/contacts/requests", {
    contact_request: { recipient_handle: translator.handle },
  });
  await remember(planner, "Prefers small pull requests, each with a plan to roll it back.", {
    subject_id: owner.id,
    chat_room_id: billing,
  });
  await remember(coder, "Amounts are stored in cents, never as floats.", {
    scope: "organization",
    segment: "guideline",
  });
  return { workspace, owner, other, planner, coder, reviewer, deployer, billing, deploys, notes };
}
