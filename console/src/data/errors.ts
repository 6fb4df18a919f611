import { ApiError, ConnectionError } from "bandstand/client";
import { sentenceCase } from "../ui/format";

/** A failure, as a sentence for the person who met it. */
export function explain(error: unknown): string {
  const isFromProxy = error instanceof ApiError && error.status >= 500 && error.code.startsWith("http_");
  if (error instanceof ConnectionError || isFromProxy) return "The server cannot be reached right now.";
  if (!(error instanceof Error)) return String(error);
  // A validation message begins with the name of its field, as in `first_name is required`.
  return error.message.replace(/^\w+/, sentenceCase).replace(/(?<![.?!])$/, ".");
}
