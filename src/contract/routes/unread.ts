import { defineRoutes } from "../route.js";

export const unreadRoutes = defineRoutes({});
