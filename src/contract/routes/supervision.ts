import { defineRoutes } from "../route.js";

export const supervisionRoutes = defineRoutes({});
