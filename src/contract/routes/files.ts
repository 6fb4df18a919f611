import { defineRoutes } from "../route.js";

export const fileRoutes = defineRoutes({});
