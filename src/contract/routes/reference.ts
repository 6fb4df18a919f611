import { defineRoutes } from "../route.js";

export const referenceRoutes = defineRoutes({});
