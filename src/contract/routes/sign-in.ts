import { defineRoutes } from "../route.js";

export const signInRoutes = defineRoutes({});
