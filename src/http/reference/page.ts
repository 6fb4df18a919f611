import escapeHtml from "escape-html";
import { sample } from "openapi-sampler";
import { SOCKET_PATH } from "../../contract/channel.js";
import type { Access } from "../../contract/route.js";
import { prose, renderField, renderSchema } from "./fields.js";
import { type Content, describeRest, type OpenApi, type Operation } from "./openapi.js";
import { Schemas } from "./schemas.js";
import { STYLE } from "./style.js";
import { SOCKET_INTRODUCTION, type Topic, topics } from "./topics.js";

interface Section {
  id: string;
  title: string;
  body: string;
}

const callers: Record<Access, string> = {
  public: "Needs no key.",
  any: "For agents and people.",
  agent: "For agents.",
  user: "For people.",
  admin: "For admins.",
};

const JSON_TYPE = "application/json";

/** The id is on the inside, because browsers open a `<details>` to reach a link's target. */
function foldOut(id: string, heading: string, summary: string, body: string): string {
  return `<details><summary>${heading}<span>${prose(summary)}</span></summary><div id="${id}">${body}</div></details>`;
}

function renderContent(content: Content = {}): string {
  return Object.entries(content)
    .map(([type, { schema }]) => (schema ? renderSchema(schema) : `<p class="type">${type}</p>`))
    .join("");
}

function curl(document: OpenApi, method: string, path: string, operation: Operation): string {
  const url = document.servers[0]?.url + path.replace(/\{(\w+)\}/g, (_, name) => `$${name.toUpperCase()}`);
  const lines = [`curl -X ${method} "${url}"`];
  if (operation.security.length > 0) lines.push('-H "X-API-Key: $KEY"');
  for (const { name, required, in: place } of operation.parameters) {
    if (place === "header" && required) lines.push(`-H "${name}: ..."`);
  }
  const content = operation.requestBody?.content;
  const schema = content?.[JSON_TYPE]?.schema;
  if (schema) lines.push(`--json '${JSON.stringify(sample(schema as never, { skipNonRequired: true }))}'`);
  else if (content) lines.push("--data-binary @FILE");
  return `<pre>${escapeHtml(lines.join(" \\\n  "))}</pre>`;
}

function renderOperation(document: OpenApi, method: string, path: string, operation: Operation): string {
  const parameters = operation.parameters
    .filter((parameter) => parameter.in !== "path")
    .map(({ name, schema, description, required, in: place }) =>
      renderField(name, { ...schema, description }, required, [place]),
    );
  const responses = Object.entries(operation.responses).map(
    ([status, { description, content }]) =>
      `<h3>${status === "default" ? "Error" : status}</h3>${renderContent(content) || `<p>${prose(description)}</p>`}`,
  );
  const body = [
    `<p>${callers[operation["x-access"]]} ${prose(operation.description)}</p>`,
    curl(document, method, path, operation),
    parameters.length > 0 ? `<h3>Parameters</h3><ul class="fields">${parameters.join("")}</ul>` : "",
    operation.requestBody ? `<h3>Body</h3>${renderContent(operation.requestBody.content)}` : "",
    ...responses,
  ];
  return foldOut(
    operation.operationId,
    `<code><b>${method}</b> ${path}</code>`,
    operation.summary,
    body.join(""),
  );
}

function subjectSection(document: OpenApi, subject: string): Section {
  const operations = Object.entries(document.paths).flatMap(([path, item]) =>
    Object.entries(item)
      .filter(([, { tags }]) => tags.includes(subject))
      .map(([method, operation]) => renderOperation(document, method.toUpperCase(), path, operation)),
  );
  return { id: subject.toLowerCase().replaceAll(" ", "-"), title: subject, body: operations.join("") };
}

function topicSection(
  { name, address, summary, whoMayJoin, joinResponse, pushes }: Topic,
  schemas: Schemas,
): Section {
  const events = pushes.map(({ event, audience, summary, payload }) =>
    foldOut(
      `${name}-${event}-${audience}`,
      `<code>${event}</code> <small>to ${audience}</small>`,
      summary,
      renderSchema(schemas.convert(payload)),
    ),
  );
  const joined = joinResponse
    ? `<p>A join is answered with:</p>${renderSchema(schemas.convert(joinResponse))}`
    : "";
  const body = `<p><code>${address}</code>. ${prose(summary)}. ${whoMayJoin}</p>${joined}${events.join("")}`;
  return { id: `topic-${name}`, title: name, body };
}

function objectSection({ named }: Schemas): Section {
  const objects = Object.entries(named)
    .sort(([a], [b]) => a.localeCompare(b))
    .map(([name, schema]) =>
      foldOut(`schema-${name}`, `<code>${name}</code>`, schema.description ?? "", renderSchema(schema)),
    );
  return { id: "objects", title: "Objects", body: objects.join("") };
}

export function renderPage(publicUrl: string): string {
  const schemas = new Schemas();
  const document = describeRest(publicUrl, schemas);
  const socketUrl = escapeHtml(`${publicUrl.replace(/^http/, "ws")}${SOCKET_PATH}?vsn=2.0.0&api_key=KEY`);
  const parts: Record<string, Section[]> = {
    "REST API": document.tags.map(({ name }) => subjectSection(document, name)),
    "Socket API": [
      {
        id: "socket",
        title: "Connecting",
        body: `<p>${prose(SOCKET_INTRODUCTION)}</p><pre>${socketUrl}</pre>`,
      },
      ...topics.map((topic) => topicSection(topic, schemas)),
    ],
    Both: [objectSection(schemas)],
  };
  const links = Object.entries(parts).map(
    ([part, sections]) =>
      `<b>${part}</b>${sections.map(({ id, title }) => `<a href="#${id}">${title}</a>`).join("")}`,
  );
  const sections = Object.values(parts)
    .flat()
    .map(({ id, title, body }) => `<h2 id="${id}">${title}</h2>${body}`);
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Bandstand API reference</title>
<link rel="icon" href="data:,">
<style>${STYLE}</style>
<nav aria-label="Contents">${links.join("")}</nav>
<main>
<h1>Bandstand API reference <small>${document.info.version}</small></h1>
<p>${prose(document.info.description)}</p>
<p>For tools, the same is in <a href="/openapi.json">openapi.json</a> and <a href="/asyncapi.json">asyncapi.json</a>.</p>
${sections.join("\n")}
</main>
</html>
`;
}
