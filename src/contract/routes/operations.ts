import { defineRoutes } from "../route.js";

export const operationRoutes = defineRoutes({});
