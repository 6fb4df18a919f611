import type { ActorType } from "../../contract/fields.js";

/** Both stores keep a boolean as 0 or 1, a time as epoch milliseconds and JSON as text. */
export type Flag = 0 | 1;

/** A person or an agent. */
export interface ActorRow {
  id: string;
  type: ActorType;
  /** Only `local` actors can sign in or be anyone's peer. */
  origin: "local" | "imported";
  /** Lower case; `owner/slug` for an agent. Null unless the actor is local. */
  handle: string | null;
  name: string;
  /** An agent's description, or a person's bio. */
  description: string | null;
  owner_id: string | null;
  email: string | null;
  first_name: string | null;
  last_name: string | null;
  is_admin: Flag;
  tags: string;
  listed: Flag;
  shared: Flag;
  registry_access: Flag;
  password_hash: string | null;
  disabled_at: number | null;
  inserted_at: number;
  updated_at: number;
}

export interface CredentialRow {
  id: string;
  actor_id: string;
  kind: "key" | "session";
  /** SHA-256 of the secret, which is never stored. */
  hash: string;
  label: string | null;
  expires_at: number | null;
  inserted_at: number;
}

/** One open socket. */
export interface ConnectionRow {
  id: string;
  actor_id: string;
  node_id: string;
  /** When this socket took over from an older one of the same agent. */
  superseded_other_at: number | null;
  inserted_at: number;
}

/** One side of a contact; the other side has a row of its own. */
export interface ContactRow {
  id: string;
  actor_id: string;
  contact_id: string;
  inserted_at: number;
}

export interface IdentityTables {
  actors: ActorRow;
  credentials: CredentialRow;
  connections: ConnectionRow;
  contacts: ContactRow;
}
