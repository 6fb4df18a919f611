import { setImmediate as nextTurn } from "node:timers/promises";
import { Tokenizer, TokenParser, TokenType } from "@streamparser/json";
import { tooLarge } from "../../contract/fields.js";
import { limits } from "../../contract/limits.js";
import { ApiError, badRequest, invalid } from "../errors.js";
import { requireFileSize } from "../files/size.js";
import { storableText } from "../text.js";

/** The file, its `messages` and a row enclose the metadata. */
const MOST_DEPTH = 3 + limits.metadata_depth;
const BATCH_ROWS = 100;
const BATCH_BYTES = 128 * 1024;
const BYTES_PER_TURN = 32 * 1024;

function newTokenizer(): Tokenizer {
  const tokenizer = new Tokenizer();
  // The library's own decoder drops U+FEFF from inside strings, and tool output from Windows has it there.
  const decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
  Object.assign(Reflect.get(tokenizer, "bufferedString"), { decoder });
  return tokenizer;
}

/** Takes an exported file apart as it arrives, holding no more than a batch of its rows. */
export class ExportFileReader {
  /** Known for sure only at the end, since `room` may follow `messages`. */
  title: string | undefined;
  readonly #tokenizer = newTokenizer();
  readonly #parser = new TokenParser({ paths: ["$.room.title", "$.messages.*"], keepStack: false });
  readonly #rows: unknown[] = [];
  #rowCount = 0;
  #hasMessages = false;
  #bytes = 0;
  #bytesAtLastRow = 0;
  #lastTokenAt = 0;

  constructor() {
    let depth = 0;
    let lastString: unknown;
    this.#tokenizer.onToken = (parsed) => {
      const { token } = parsed;
      this.#lastTokenAt = parsed.offset;
      if (token === TokenType.STRING) {
        parsed.value = storableText(parsed.value as string);
        lastString = parsed.value;
      } else if (token === TokenType.RIGHT_BRACE || token === TokenType.RIGHT_BRACKET) depth--;
      else if (token === TokenType.LEFT_BRACE || token === TokenType.LEFT_BRACKET) {
        this.#hasMessages ||= token === TokenType.LEFT_BRACKET && depth === 1 && lastString === "messages";
        if (++depth > MOST_DEPTH) {
          throw this.#badRow(`is nested deeper than the limit of ${limits.metadata_depth} levels`);
        }
      }
      this.#parser.write(parsed);
    };
    this.#parser.onValue = ({ value, stack }) => {
      if (stack[1]?.key === "messages") {
        this.#rows.push(value);
        this.#rowCount++;
        this.#bytesAtLastRow = this.#bytes;
      } else if (typeof value === "string") this.title = value;
    };
  }

  /** The entries of `messages`, unchecked. Ends without an error only if the whole file is well formed. */
  async *batches(content: AsyncIterable<Uint8Array>): AsyncGenerator<unknown[]> {
    let batchStart = 0;
    for await (const piece of content) {
      for (let offset = 0; offset < piece.length; offset += BYTES_PER_TURN) {
        this.#take(piece.subarray(offset, offset + BYTES_PER_TURN));
        await nextTurn();
        if (this.#rows.length < BATCH_ROWS && this.#bytesAtLastRow - batchStart < BATCH_BYTES) continue;
        batchStart = this.#bytesAtLastRow;
        yield this.#rows.splice(0);
      }
    }
    this.#end();
    yield this.#rows.splice(0);
  }

  #take(bytes: Uint8Array): void {
    this.#bytes += bytes.length;
    requireFileSize(this.#bytes, limits.import_bytes);
    this.#refusingBadJson(() => this.#tokenizer.write(bytes));
    if (this.#bytes - this.#bytesAtLastRow > limits.import_row_bytes) {
      throw this.#badRow(tooLarge(limits.import_row_bytes));
    }
  }

  #end(): void {
    if (this.#bytes === 0) throw badRequest("The body is empty. Send the exported JSON file as the body.");
    if (!this.#parser.isEnded) throw badRequest(`The file is cut short${this.#place()}.`);
    this.#refusingBadJson(() => this.#tokenizer.end());
    if (!this.#hasMessages) throw invalid("/messages", "must be a list, as it is in a room's JSON export");
  }

  #refusingBadJson(step: () => void): void {
    try {
      step();
    } catch (error) {
      if (error instanceof ApiError) throw error;
      throw badRequest(
        `The file is not valid JSON in UTF-8, near byte ${this.#lastTokenAt}${this.#place()}. Only a room's JSON export can be imported.`,
      );
    }
  }

  #place(): string {
    return this.#rowCount > 0 ? `, after messages/${this.#rowCount - 1}` : "";
  }

  #badRow(problem: string): ApiError {
    return invalid(`/messages/${this.#rowCount}`, problem);
  }
}
