/** A server on PostgreSQL. The one server on SQLite has no row. */
export interface NodeRow {
  id: string;
  /** The end of its lease, by the database's clock. 0 once it is known to be gone. */
  expires_at: number;
}

export interface ClusterTables {
  nodes: NodeRow;
}
