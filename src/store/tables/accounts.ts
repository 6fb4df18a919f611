/** Something that the workspace has one of. */
export interface WorkspaceFactRow {
  name: "id" | "signing_key" | "public_url" | "channel_secret";
  value: string;
}

/** A person's one unspent sign-in link. */
export interface SignInLinkRow {
  /** The hash of the link's token. */
  id: string;
  user_id: string;
  /** The admin who made it; null for the command line. */
  issued_by: string | null;
  expires_at: number;
}

/** The recent wrong passwords of one source. */
export interface SignInFailureRow {
  /** A hash, since people type passwords into the wrong field. */
  id: string;
  count: number;
  expires_at: number;
}

export interface AccountTables {
  workspace_facts: WorkspaceFactRow;
  sign_in_links: SignInLinkRow;
  sign_in_failures: SignInFailureRow;
}
