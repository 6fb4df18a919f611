import { randomInt } from "node:crypto";
import { V7Generator } from "uuidv7";

// The library's own source of randomness calls into the system for every eight numbers. Node's keeps a store.
const generator = new V7Generator({ nextUint32: () => randomInt(2 ** 32) });

export const newId = (): string => generator.generate().toString();
