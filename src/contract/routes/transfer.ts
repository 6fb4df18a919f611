import { defineRoutes } from "../route.js";

export const transferRoutes = defineRoutes({});
