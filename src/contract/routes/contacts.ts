import { defineRoutes } from "../route.js";

export const contactRoutes = defineRoutes({});
