import { startPostgres } from "./postgres.js";

/** `TEST_DATABASE_URL` names a running server on which the tests may create and drop databases. */
export default async function setup(project) {
  const own = process.env.TEST_DATABASE_URL ? undefined : await startPostgres();
  project.provide("postgresUrl", own?.url ?? process.env.TEST_DATABASE_URL);
  return () => own?.remove();
}
