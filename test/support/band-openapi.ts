import { readFileSync } from "node:fs";
import Ajv from "ajv/dist/2020.js";
import addFormats from "ajv-formats";
import { routeMatcher } from "./route-matcher.js";

const path = process.env.BAND_OPENAPI;
// Band's schema names hold slashes and spaces that its references do not escape.
const flatten = (name) => name.replace(/\W/g, "_");
const flattenReferences = (key, value) =>
  key === "$ref" ? `band#/$defs/${flatten(value.replace("#/components/schemas/", ""))}` : value;
const document = path
  ? JSON.parse(readFileSync(path, "utf8"), flattenReferences)
  : { paths: {}, components: { schemas: {} } };

// Band's clients store memories in this scope, which its file leaves out.
document.components.schemas.AgentMemoryScope?.enum.push("agent");

const ajv = addFormats(new Ajv({ strict: false, validateSchema: false }));
const schemas = Object.entries(document.components.schemas).map(([name, schema]) => [flatten(name), schema]);
ajv.addSchema({ $id: "band", $defs: Object.fromEntries(schemas) });

/** Band's operations, or none unless `BAND_OPENAPI` names its OpenAPI file. */
export const bandOperations = Object.entries(document.paths).flatMap(([path, item]) =>
  Object.entries(item)
    .filter(([, operation]) => operation.responses)
    .map(([method, operation]) => ({ ...operation, method: method.toUpperCase(), path })),
);

/** Those that have succeeded in this test file. */
export const exercised = new Set();

const findOperation = routeMatcher(bandOperations);

export function checkAgainstBand(method, path, status, body) {
  const operation = findOperation(method, path);
  if (!operation) return;
  if (status < 300) exercised.add(operation);
  checkBody(operation.responses[status], body, `${method} ${path} ${status}`);
}

/** `described` is one of an operation's responses, or its `requestBody`. */
export function checkBody(described, body, what) {
  const schema = described?.content?.["application/json"]?.schema;
  if (!schema || body === undefined) return;
  const validate = ajv.compile(schema);
  if (!validate(body)) {
    throw new Error(
      `${what} breaks Band's schema: ${ajv.errorsText(validate.errors)}\n${JSON.stringify(body)}`,
    );
  }
}

/** A schema itself, where Band's file refers to it. */
export const resolve = (schema) => (schema.$ref ? ajv.getSchema(schema.$ref).schema : schema);
