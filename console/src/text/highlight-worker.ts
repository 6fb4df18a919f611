import { common, createLowlight } from "lowlight";

export interface Source {
  code: string;
  language: string;
}

/** Plain text, or a span's classes and what it holds. */
export type Coloured = string | { className: string; parts: Coloured[] };

const lowlight = createLowlight(common);

type Tree = ReturnType<typeof lowlight.highlight>["children"];

function simplify(nodes: Tree): Coloured[] {
  return nodes.map((node) => {
    if (node.type !== "element") return "value" in node ? node.value : "";
    return { className: (node.properties.className as string[]).join(" "), parts: simplify(node.children) };
  });
}

addEventListener("message", ({ data: { code, language } }: MessageEvent<Source>) => {
  postMessage(lowlight.registered(language) ? simplify(lowlight.highlight(language, code).children) : [code]);
});
