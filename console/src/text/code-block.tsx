import { createElement, type ReactElement, type ReactNode, useEffect, useState } from "react";
import { CopyButton } from "../ui/button";
import { breakable } from "./breakable";
import { highlight } from "./highlight";
import type { Coloured } from "./highlight-worker";
import "./text.css";

/** Beyond this, the spans would cost the page more than the colour is worth. */
const LONGEST_HIGHLIGHTED = 20_000;

function spans(parts: Coloured[], className?: string): ReactElement {
  const children = parts.map((part) => (typeof part === "string" ? part : spans(part.parts, part.className)));
  return createElement("span", { className }, ...children);
}

export function CodeBlock({ code, language }: { code: string; language?: string | undefined }): ReactElement {
  const [coloured, setColoured] = useState<{ code: string; node: ReactNode }>();
  useEffect(() => {
    if (!language || code.length > LONGEST_HIGHLIGHTED) return;
    const interest = new AbortController();
    void highlight({ code, language }, interest.signal).then(
      (parts) => parts && setColoured({ code, node: spans(parts) }),
    );
    return () => interest.abort();
  }, [code, language]);

  return (
    <div className="code-block">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it */}
      <pre tabIndex={0}>
        <code>{coloured?.code === code ? coloured.node : breakable(code, { wraps: false })}</code>
      </pre>
      <CopyButton text={code} label="Copy code" />
    </div>
  );
}
