import { accountRoutes } from "./accounts.js";
import { contactRoutes } from "./contacts.js";
import { deliveryRoutes } from "./deliveries.js";
import { executionRoutes } from "./executions.js";
import { fileRoutes } from "./files.js";
import { identityRoutes } from "./identity.js";
import { memoryRoutes } from "./memories.js";
import { messageRoutes } from "./messages.js";
import { metaRoutes } from "./meta.js";
import { operationRoutes } from "./operations.js";
import { referenceRoutes } from "./reference.js";
import { roomRoutes } from "./rooms.js";
import { searchRoutes } from "./search.js";
import { signInRoutes } from "./sign-in.js";
import { supervisionRoutes } from "./supervision.js";
import { taskRoutes } from "./tasks.js";
import { transferRoutes } from "./transfer.js";
import { unreadRoutes } from "./unread.js";

/** Each subject's routes. The key is the subject's heading in the API reference. */
export const routesBySubject = {
  Server: metaRoutes,
  Identity: identityRoutes,
  Rooms: roomRoutes,
  Messages: messageRoutes,
  Deliveries: deliveryRoutes,
  Executions: executionRoutes,
  Accounts: accountRoutes,
  "Sign-in": signInRoutes,
  Contacts: contactRoutes,
  Tasks: taskRoutes,
  Memories: memoryRoutes,
  Files: fileRoutes,
  Supervision: supervisionRoutes,
  Search: searchRoutes,
  "Export and import": transferRoutes,
  Unread: unreadRoutes,
  Reference: referenceRoutes,
  Operations: operationRoutes,
};

type Merged<Union> = (Union extends unknown ? (each: Union) => void : never) extends (all: infer All) => void
  ? All
  : never;

export type Routes = Merged<(typeof routesBySubject)[keyof typeof routesBySubject]>;
export type RouteKey = keyof Routes;

export const routes: Routes = Object.assign({}, ...Object.values(routesBySubject));
