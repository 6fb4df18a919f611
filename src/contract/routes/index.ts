import { deliveryRoutes } from "./deliveries.js";
import { executionRoutes } from "./executions.js";
import { identityRoutes } from "./identity.js";
import { messageRoutes } from "./messages.js";
import { metaRoutes } from "./meta.js";
import { roomRoutes } from "./rooms.js";

/** Each subject's routes. The key is the subject's heading in the API reference. */
export const routesBySubject = {
  Server: metaRoutes,
  Identity: identityRoutes,
  Rooms: roomRoutes,
  Messages: messageRoutes,
  Deliveries: deliveryRoutes,
  Executions: executionRoutes,
};

type Merged<Union> = (Union extends unknown ? (each: Union) => void : never) extends (all: infer All) => void
  ? All
  : never;

export type Routes = Merged<(typeof routesBySubject)[keyof typeof routesBySubject]>;
export type RouteKey = keyof Routes;

export const routes: Routes = Object.assign({}, ...Object.values(routesBySubject));
