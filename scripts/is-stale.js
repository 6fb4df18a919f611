import { existsSync, statSync } from "node:fs";

const modifiedAt = (path) => (existsSync(path) ? statSync(path).mtimeMs : 0);

export const isStale = (output, inputs) => inputs.some((input) => modifiedAt(input) > modifiedAt(output));
