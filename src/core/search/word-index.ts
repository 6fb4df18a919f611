import type { Session, Writer } from "../../store/engine.js";

/** Names a row. Rows of different rooms can have the same `seq`. */
export interface Place {
  room_id: string;
  seq: number;
}

export interface Entry extends Place {
  text: string;
  /** Further words, which no text can yield. */
  labels: string;
}

export interface WordQuery {
  /** An entry must have all of these, */
  terms: string[];
  /** and one of each of these lists. */
  choices: string[][];
}

/** What the two stores do differently for a search. Both find the same entries in the same order of `seq`. */
export interface WordIndex {
  /** Takes the right to index these rooms until the commit. Leaves out, at once, those that another node has. */
  claim(tx: Writer, roomIds: string[]): Promise<string[]>;
  add(tx: Writer, entries: Entry[]): Promise<void>;
  /** Passes over messages that have no entry. */
  remove(tx: Writer, messageIds: string[]): Promise<void>;
  /** Upkeep after additions, for which no write has to wait. */
  tidy(session: Session): Promise<void>;
  /** The newest matches with a `seq` of at most `last`, newest first. */
  find(session: Session, query: WordQuery, last: number, limit: number): Promise<Place[]>;
}
