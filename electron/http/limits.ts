const MIB = 1024 * 1024;

export const MAX_API_BODY_BYTES = 8 * MIB;

/** The page sends attachments and imported chats. */
export const MAX_PAGE_BODY_BYTES = 128 * MIB;

export const MAX_SESSIONS = 1000;
export const SESSION_IDLE_MS = 30 * 60_000;
export const MAX_STREAMS = 1000;

/** What a session keeps of its events, for a reader that comes late or comes back. */
export const MAX_KEPT_EVENTS = { beforeFirstReader: 100, afterIt: 1000 };
export const MAX_KEPT_EVENT_CHARS = MIB / 4;

/** A stream whose reader is this far behind, besides one large event, is closed. It can come back with `Last-Event-ID`. */
export const MAX_UNREAD_BYTES = 4 * MIB;
