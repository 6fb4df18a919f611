import type { OutgoingFile, Turn } from "../client/index.js";
import type { Deadline } from "./deadline.js";
import type { Folders } from "./folders.js";

export interface Job {
  turn: Turn;
  /** The sender's handle, if it is known. */
  sender: string | undefined;
  folders: Folders;
  deadline: Deadline;
}

export interface Result {
  text: string;
  /** Besides those in the output folder. */
  files?: OutgoingFile[];
}

/** A way to have a program do a turn's work. */
export interface Driver {
  /** Throws if the program fails. It has stopped working by the time this settles. */
  work(job: Job): Promise<Result>;
  close?(): Promise<void>;
}
