import { defineRoutes } from "../route.js";

export const memoryRoutes = defineRoutes({});
