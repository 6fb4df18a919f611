import { defineRoutes } from "../route.js";

export const searchRoutes = defineRoutes({});
