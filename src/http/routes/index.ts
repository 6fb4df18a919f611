import type { App } from "../../core/app.js";
import type { Api } from "../api.js";
import { serveAccountRoutes } from "./accounts.js";
import { serveContactRoutes } from "./contacts.js";
import { serveDeliveryRoutes } from "./deliveries.js";
import { serveExecutionRoutes } from "./executions.js";
import { serveFileRoutes } from "./files.js";
import { serveIdentityRoutes } from "./identity.js";
import { serveMemoryRoutes } from "./memories.js";
import { serveMessageRoutes } from "./messages.js";
import { serveMetaRoutes } from "./meta.js";
import { serveOperationRoutes } from "./operations.js";
import { serveReferenceRoutes } from "./reference.js";
import { serveRoomRoutes } from "./rooms.js";
import { serveSearchRoutes } from "./search.js";
import { serveSignInRoutes } from "./sign-in.js";
import { serveSupervisionRoutes } from "./supervision.js";
import { serveTaskRoutes } from "./tasks.js";
import { serveTransferRoutes } from "./transfer.js";
import { serveUnreadRoutes } from "./unread.js";

export const subjects: readonly ((api: Api, app: App) => void)[] = [
  serveAccountRoutes,
  serveSignInRoutes,
  serveContactRoutes,
  serveTaskRoutes,
  serveMemoryRoutes,
  serveFileRoutes,
  serveSupervisionRoutes,
  serveSearchRoutes,
  serveTransferRoutes,
  serveUnreadRoutes,
  serveReferenceRoutes,
  serveOperationRoutes,
  serveMetaRoutes,
  serveIdentityRoutes,
  serveRoomRoutes,
  serveMessageRoutes,
  serveDeliveryRoutes,
  serveExecutionRoutes,
];
