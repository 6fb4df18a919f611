import { tooLarge } from "../../contract/fields.js";
import { ApiError } from "../errors.js";

export function requireFileSize(bytes: number, max: number): void {
  if (bytes > max) throw new ApiError(413, "payload_too_large", `The file ${tooLarge(max)}.`);
}
