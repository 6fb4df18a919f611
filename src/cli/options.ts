import { InvalidArgumentError, Option } from "commander";

/** A flag that can also be set as `BANDSTAND_` and its name. */
export function setting(flags: string, description: string): Option {
  const option = new Option(flags, description);
  return option.env(`BANDSTAND_${option.name().toUpperCase().replaceAll("-", "_")}`);
}

type Parser<Value> = (text: string) => Value;

function within(kind: string, min: number, max: number, isKind: (text: string) => boolean): Parser<number> {
  return (text) => {
    const value = Number(text);
    if (isKind(text.trim()) && value >= min && value <= max) return value;
    throw new InvalidArgumentError(`Give ${kind} from ${min} to ${max}.`);
  };
}

export const anyNumber = (min: number, max: number): Parser<number> =>
  within("a number", min, max, (text) => /^-?(\d+\.?\d*|\.\d+)$/.test(text));

export const wholeNumber = (min = 0, max = 1e9): Parser<number> =>
  within("a whole number", min, max, (text) => /^-?\d+$/.test(text));

export const repeated = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export const commaList: Parser<string[]> = (text) => text.split(/[\s,]+/).filter(Boolean);

/** Lets an empty one through, which is how a variable is left unset in a unit or a Compose file. */
export function httpUrl(text: string): string {
  if (text && !(/^https?:\/\//i.test(text) && URL.canParse(text)))
    throw new InvalidArgumentError("Give a URL that starts with http:// or https://.");
  return text;
}

/** One that paths are added to. */
export const baseUrl: Parser<string> = (text) => httpUrl(text).replace(/\/+$/, "");

/** Spelt as browsers send them, since any other spelling would match no request. */
export function origins(text: string): string[] {
  return commaList(text).map((given) => {
    const origin = given.toLowerCase().replace(/\/$/, "");
    if (origin === "*" || /^[a-z][\w+.-]*:\/\/[^/?#*]+$/.test(origin)) return origin;
    throw new InvalidArgumentError("Give origins with no path, such as https://app.example.com.");
  });
}
