import { Client } from "bandstand/client";

/** A person is waiting for each answer, so a failure is shown soon. Reconnecting reads everything again. */
export const client = new Client({ retries: 1 });
