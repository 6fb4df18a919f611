/**
 * A mention enters four indexes, each on a page of its own room or agent, and a commit writes every page that it
 * touched. So a batch commits its rows as one row of a log, and they are filed into their tables many at a time.
 * Callers cannot tell: a statement that names one of those tables has the log filed first.
 */
import type { QueryResult } from "kysely";
import { type Isolation, type Session, StoreUnavailableError, type Writer } from "../engine.js";
import type { Row } from "./row-layout.js";
import type { SqliteConnection } from "./sqlite-connection.js";
import { type Backend, SqliteSession } from "./sqlite-session.js";
import { isStaged, touchesStaged } from "./staged-rows.js";
import { StagingLog } from "./staging-log.js";

const isLockedOut = (error: unknown): boolean => (error as { code?: string }).code === "SQLITE_BUSY";

/** A checkpoint stops everything. Fewer pages shorten it, but have busy pages copied more often. */
const CHECKPOINT_PAGES = 3000;
/** Filing and checkpoints wait for a transaction quicker than this, so that their stalls do not add up, */
const QUICK_MS = 10;
/** until they are this many times overdue. */
const MOST_OVERDUE = 1.5;

function stagingBackend(writing: SqliteConnection, log: StagingLog): Backend {
  function makeWay(): void {
    log.file();
    log.epoch = {};
  }
  return {
    query(text, parameters) {
      if (touchesStaged(text)) makeWay();
      return writing.query(text, parameters);
    },
    execute(script) {
      makeWay();
      writing.execute(script);
    },
    save: (target, rows) => (isStaged(target.table) ? log.add(target, rows) : writing.save(target, rows)),
    lookUp: (table, ids, text) =>
      log.lookUp(table, ids, (stored) => writing.query(text, [JSON.stringify(stored)]).rows),
    get epoch() {
      return log.epoch;
    },
  };
}

/** The writing connection's transactions. Only a server stages, and any process files. */
export class Staging {
  readonly #writing: SqliteConnection;
  readonly #log: StagingLog;
  readonly #isServer: boolean;
  readonly #directWriter: Writer;
  readonly #stagingWriter: Writer;
  /** Set while a batch is open, when the log is neither whole nor free to be filed. */
  #waitingReads: (() => void)[] | undefined;
  #lockedAt = 0;
  #checkpointPages = 0;

  constructor(writing: SqliteConnection, { isServer }: { isServer: boolean }) {
    this.#writing = writing;
    this.#log = new StagingLog(writing);
    this.#isServer = isServer;
    this.#directWriter = new SqliteSession(writing);
    this.#stagingWriter = new SqliteSession(stagingBackend(writing, this.#log), this.#directWriter);
  }

  /** End it with `commit` or `rollBack`, also if this throws. */
  begin(isolation: Isolation): Writer {
    if (isolation === "shared" && this.#isServer) {
      this.#waitingReads = [];
      this.#lock();
      return this.#stagingWriter;
    }
    this.#log.epoch = {};
    // In a commit of its own, so that reads need not wait for the action.
    this.#settle();
    this.#lock();
    this.#log.file();
    return this.#directWriter;
  }

  commit(): void {
    if (this.#log.fullness > this.#allowance()) this.#log.file();
    this.#log.write();
    this.#checkpointAt(CHECKPOINT_PAGES * this.#allowance());
    this.#writing.query("commit");
    this.#releaseReads();
  }

  rollBack(): void {
    this.#log.doubt();
    this.#releaseReads();
    if (this.#writing.database.inTransaction) this.#writing.query("rollback");
  }

  /** A session that sees all that is committed, filed or not. */
  readerOn(reading: SqliteConnection): Session {
    const backend: Backend = {
      query: async (text, parameters) => {
        if (!touchesStaged(text)) return reading.query(text, parameters);
        while (this.#waitingReads) await new Promise<void>((resolve) => this.#waitingReads?.push(resolve));
        try {
          this.#settle();
        } catch (error) {
          if (isLockedOut(error)) throw new StoreUnavailableError(error);
          return this.#readUnsettled(text, parameters);
        }
        return reading.query(text, parameters);
      },
      execute: (script) => reading.execute(script),
      save: (target, rows) => reading.save(target, rows),
    };
    return new SqliteSession(backend, new SqliteSession(reading));
  }

  /** Leaves every row in its table, for whoever opens the file with another program. */
  close(): void {
    try {
      this.#settle();
    } catch {
      // The disk may be full. The log still has everything, and the next process files it.
    }
    this.#writing.database.close();
  }

  #settle(): void {
    // Nobody else stages, so a server that knows of no rows need not look.
    if (this.#isServer && !this.#log.isInDoubt && this.#log.isEmpty) return;
    this.#log.refresh();
    if (this.#log.isEmpty) return;
    // This commit needs no sync: if the power fails, the log is back as it was.
    this.#writing.execute("pragma synchronous = NORMAL");
    try {
      this.#lock();
      this.#log.file();
      this.commit();
    } catch (error) {
      this.rollBack();
      throw error;
    } finally {
      this.#writing.execute("pragma synchronous = FULL");
    }
  }

  /** Files the log in memory alone, which a full disk allows. */
  #readUnsettled(text: string, parameters: readonly unknown[]): QueryResult<Row> {
    try {
      this.#lock();
      this.#log.file();
      return this.#writing.query(text, parameters);
    } finally {
      this.rollBack();
    }
  }

  #checkpointAt(pages: number): void {
    if (pages !== this.#checkpointPages) this.#writing.execute(`pragma wal_autocheckpoint = ${pages}`);
    this.#checkpointPages = pages;
  }

  #allowance(): number {
    return performance.now() - this.#lockedAt < QUICK_MS ? 1 : MOST_OVERDUE;
  }

  #lock(): void {
    this.#lockedAt = performance.now();
    this.#writing.query("begin immediate");
    this.#log.refresh();
  }

  #releaseReads(): void {
    for (const resume of this.#waitingReads ?? []) resume();
    this.#waitingReads = undefined;
  }
}
