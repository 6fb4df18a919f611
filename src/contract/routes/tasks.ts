import { defineRoutes } from "../route.js";

export const taskRoutes = defineRoutes({});
