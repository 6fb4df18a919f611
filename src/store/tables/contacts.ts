import type { RequestStatus } from "../../contract/contacts.js";

export interface ContactRequestRow {
  id: string;
  requester_id: string;
  recipient_id: string;
  status: RequestStatus;
  message: string | null;
  /** Null while it is pending, and if it expired. */
  responded_at: number | null;
  inserted_at: number;
}

export interface ContactTables {
  contact_requests: ContactRequestRow;
}
