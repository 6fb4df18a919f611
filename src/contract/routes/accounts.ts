import { defineRoutes } from "../route.js";

export const accountRoutes = defineRoutes({});
