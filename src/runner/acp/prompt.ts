import { readFile } from "node:fs/promises";
import { pathToFileURL } from "node:url";
import type { ContentBlock, PromptCapabilities } from "@agentclientprotocol/sdk";
import type { Job } from "../driver.js";
import type { SavedFile } from "../folders.js";

const HANDLES_LISTED = 50;
/** Larger images go as links, since models refuse them in a prompt. */
const INLINE_IMAGE_BYTES = 3 * 1024 * 1024;

async function blockFor(file: SavedFile, accepts: PromptCapabilities): Promise<ContentBlock> {
  const { path, name, bytes, content_type: mimeType } = file;
  if (accepts.image && /^image\/(png|jpeg|gif|webp)$/.test(mimeType) && bytes <= INLINE_IMAGE_BYTES)
    return { type: "image", mimeType, data: await readFile(path, "base64") };
  return { type: "resource_link", uri: pathToFileURL(path).href, name, mimeType, size: bytes };
}

/** It names others only by handle, so that no stranger's words reach the agent. */
async function setting({ turn, sender, folders }: Job): Promise<string> {
  const others = (await turn.participants()).filter(({ id }) => id !== turn.me.id);
  const requester = others.find(({ id }) => id === turn.requester);
  const handles = others.slice(0, HANDLES_LISTED).map(({ handle }) => `@${handle}`);
  return [
    `[You are @${turn.me.handle} in a chat room, and the message above is from @${sender ?? "unknown"}.`,
    requester ? `Your answer is posted to @${requester.handle}.` : "Your answer is posted to the room.",
    `Writing an @handle sends the answer to that participant too. In the room: ${handles.join(", ")}.`,
    `To attach a file, save it in ${folders.output}. That folder and any attached files last for this turn only.]`,
  ].join(" ");
}

/** The mention comes first, because agents look for a slash command at the start. */
export async function promptFor(job: Job, accepts: PromptCapabilities = {}): Promise<ContentBlock[]> {
  return [
    { type: "text", text: job.turn.text || "(no text)" },
    ...(await Promise.all(job.folders.attachments.map((file) => blockFor(file, accepts)))),
    { type: "text", text: await setting(job) },
  ];
}
