import type { CSSProperties, ReactElement } from "react";
import { classes, type Tone } from "./style";

export interface Face {
  name: string;
  type?: string | null | undefined;
  avatar_url?: string | null | undefined;
}

function hueOf(name: string): number {
  return [...name].reduce((hue, character) => (hue * 47 + (character.codePointAt(0) ?? 0)) % 360, 7);
}

/** Decorative: the name always stands beside it. Agents are squares and people are circles. */
export function Avatar({
  of,
  size = 32,
  status,
}: {
  of: Face;
  size?: number;
  status?: Tone | undefined;
}): ReactElement {
  return (
    <span
      className={classes("avatar", of.type?.toLowerCase() === "agent" && "agent")}
      style={{ "--size": `${size}px`, "--hue": hueOf(of.name) } as CSSProperties}
      data-initial={/[\p{L}\p{N}]/u.exec(of.name)?.[0].toUpperCase() ?? "?"}
      aria-hidden
    >
      {/* The public URL may differ from the address in use, and images load from this origin only. */}
      {of.avatar_url && <img src={of.avatar_url.replace(/^https?:\/\/[^/]+/, "")} alt="" />}
      {status && <span className="dot" data-tone={status} />}
    </span>
  );
}
