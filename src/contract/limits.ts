const KIB = 1024;
const MIB = 1024 * KIB;

/** Every fixed limit. Lengths in characters count Unicode code points. */
export const limits = {
  request_body_bytes: 2 * MIB,
  request_body_depth: 64,
  /** Objects, arrays and commas. Parsed, a body of nothing else takes twenty times its size. */
  request_body_parts: 100_000,
  /** A body on a route that needs no credential. */
  public_body_bytes: 16 * KIB,
  /** Large bodies under way and replies not yet read, on one node. A caller's sockets may leave as much again. */
  held_bytes_per_caller: 64 * MIB,
  held_bytes: 256 * MIB,
  /** About a second of work, so a caller hears of overload at once instead of after a timeout. */
  waiting_writes: 10_000,
  text_characters: 100_000,
  /** Leaves room for metadata below the 1 MiB frame that Python's WebSocket library accepts. */
  text_encoded_bytes: 700 * KIB,
  mentions_per_message: 100,
  attachments_per_message: 10,
  event_content_bytes: 256 * KIB,
  metadata_bytes: 64 * KIB,
  metadata_depth: 32,
  title_characters: 120,
  attempts_kept: 20,
  attempt_error_characters: 4000,
  idempotency_key_characters: 255,
  long_poll_seconds: 300,
  page_size: 100,
  pins_per_room: 50,
  /** Inbox items for one agent in one room. Past these, the inbox shows the newest. */
  questions_per_agent: 200,
  failures_per_agent: 20,
  /** Where the counts in an agent's status stop. */
  queue_count: 1000,
  tokens_per_report: 1_000_000_000,
  keys_per_person: 100,
  tags_per_agent: 20,
  password_characters: 256,
  /** In 15 minutes: for one login from one address or known browser, from one address, and for one login. */
  wrong_passwords: 5,
  wrong_passwords_per_address: 20,
  wrong_passwords_per_login: 20,
  password_checks_at_once: 16,
  contact_request_characters: 500,
  memory_characters: 16_000,
  memory_query_characters: 500,
  task_heading_characters: 1000,
  task_text_characters: 20_000,
  file_bytes: 25 * MIB,
  file_name_characters: 255,
  thumbnail_source_pixels: 50_000_000,
  import_bytes: 200 * MIB,
  /** One row of an imported file, as it is written there. */
  import_row_bytes: 4 * MIB,
  import_metadata_bytes: 256 * KIB,
  import_name_characters: 500,
  import_participants: 10_000,
  search_query_characters: 500,
  /** Two steps pass at least one `silent_after_seconds`. */
  silence_search_steps: 2000,
  socket_frame_bytes: 64 * KIB,
  socket_ref_characters: 255,
  socket_topics: 20_000,
  socket_unsent_bytes: 8 * MIB,
} as const;
