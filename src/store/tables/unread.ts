/** How far a person has read in a room. */
export interface ReadMarkerRow {
  room_id: string;
  actor_id: string;
  seq: number;
}

export interface UnreadTables {
  read_markers: ReadMarkerRow;
}
