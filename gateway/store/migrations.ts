/** The gateway's tables. Add to the end, and never edit a migration that has been released. */
export const migrations = [
  `
  CREATE TABLE workspaces (
    id TEXT PRIMARY KEY,
    gid INTEGER NOT NULL UNIQUE,
    origin TEXT,                        -- what it was made from
    needsSetup INTEGER NOT NULL,
    warning TEXT,
    bytes INTEGER,
    measuredAt INTEGER NOT NULL DEFAULT 0,
    reclaimedAt INTEGER NOT NULL DEFAULT 0
  ) STRICT;

  CREATE TABLE chats (
    id TEXT PRIMARY KEY,
    title TEXT,
    agent TEXT NOT NULL,
    origin TEXT,                        -- the place where it began; null for a browser
    project TEXT,                       -- null for the default
    direct INTEGER NOT NULL DEFAULT 0,
    workspace TEXT UNIQUE REFERENCES workspaces (id),
    session TEXT,                       -- the agent's own id for the conversation
    picked TEXT NOT NULL DEFAULT '{}',  -- the mode, model and effort that people chose
    turns INTEGER NOT NULL DEFAULT 0,
    inTurn INTEGER NOT NULL DEFAULT 0,
    credits REAL NOT NULL DEFAULT 0,
    context REAL,                       -- the percentage in use
    createdAt INTEGER NOT NULL,
    activeAt INTEGER NOT NULL
  ) STRICT;
  CREATE INDEX chats_by_activity ON chats (activeAt);
  CREATE INDEX chats_by_origin ON chats (origin, activeAt);
  CREATE INDEX chats_in_turn ON chats (id) WHERE inTurn;

  CREATE TABLE events (
    chat TEXT NOT NULL REFERENCES chats (id),
    seq INTEGER NOT NULL,
    type TEXT NOT NULL,
    json TEXT NOT NULL,
    PRIMARY KEY (chat, seq)
  ) STRICT;
  CREATE INDEX events_by_type ON events (chat, type, seq);

  CREATE TABLE places (
    key TEXT PRIMARY KEY,
    channel TEXT NOT NULL,
    room TEXT NOT NULL,
    thread TEXT,
    private INTEGER NOT NULL,
    person TEXT,                        -- whose it is, if it is private
    chat TEXT REFERENCES chats (id),
    cursor INTEGER NOT NULL DEFAULT 0
  ) STRICT;
  CREATE INDEX places_by_chat ON places (chat);

  CREATE TABLE bookmarks (              -- how far a place had got with a chat that it left
    place TEXT NOT NULL REFERENCES places (key),
    chat TEXT NOT NULL REFERENCES chats (id),
    cursor INTEGER NOT NULL,
    PRIMARY KEY (place, chat)
  ) STRICT;

  CREATE TABLE inbox (
    key TEXT PRIMARY KEY,
    at INTEGER NOT NULL,
    unfinished TEXT                     -- a command that is still running, and where it came from
  ) STRICT;
  CREATE INDEX inbox_by_age ON inbox (at);
  CREATE INDEX inbox_unfinished ON inbox (key) WHERE unfinished IS NOT NULL;

  CREATE TABLE queue (
    chat TEXT NOT NULL REFERENCES chats (id),
    id INTEGER NOT NULL,                -- the seq of its prompt event
    json TEXT NOT NULL,
    PRIMARY KEY (chat, id)
  ) STRICT;

  CREATE TABLE cards (
    id TEXT PRIMARY KEY,
    chat TEXT NOT NULL REFERENCES chats (id),
    state TEXT NOT NULL,
    json TEXT NOT NULL
  ) STRICT;
  CREATE INDEX cards_open ON cards (chat) WHERE state = 'open';

  CREATE TABLE outbox (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    place TEXT NOT NULL REFERENCES places (key),
    subject TEXT NOT NULL,              -- what the message shows, such as a card
    part INTEGER NOT NULL,
    kind TEXT NOT NULL,                 -- message, live or file
    view TEXT NOT NULL,
    refused INTEGER NOT NULL DEFAULT 0, -- for good, at the last try
    soft INTEGER NOT NULL,              -- only a turn's progress, which waits for the rest
    sentAt INTEGER,
    message TEXT,                       -- the channel's id for it, once sent
    due INTEGER NOT NULL DEFAULT 1,
    at INTEGER NOT NULL,
    UNIQUE (subject, place, part)
  ) STRICT;
  CREATE INDEX outbox_due ON outbox (place) WHERE due;
  CREATE INDEX outbox_by_message ON outbox (place, message);

  CREATE TABLE links (
    hash TEXT PRIMARY KEY,
    expiresAt INTEGER NOT NULL
  ) STRICT;

  CREATE TABLE pickers (
    id TEXT PRIMARY KEY,
    place TEXT NOT NULL,
    chat TEXT,
    picks TEXT NOT NULL,
    at INTEGER NOT NULL
  ) STRICT;

  CREATE TABLE people (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    role TEXT NOT NULL,
    joined INTEGER NOT NULL
  ) STRICT;

  CREATE TABLE invites (
    hash TEXT PRIMARY KEY,
    role TEXT NOT NULL,
    expiresAt INTEGER NOT NULL
  ) STRICT;

  CREATE TABLE audit (
    id INTEGER PRIMARY KEY,
    json TEXT NOT NULL
  ) STRICT;

  CREATE TABLE devices (
    id TEXT PRIMARY KEY,
    kind TEXT NOT NULL,                 -- browser or script
    hash TEXT NOT NULL UNIQUE,
    name TEXT NOT NULL,
    createdAt INTEGER NOT NULL
  ) STRICT
  `,
  `
  ALTER TABLE chats ADD trust TEXT NOT NULL DEFAULT 'ask';
  ALTER TABLE chats ADD rewindTo TEXT;
  ALTER TABLE chats ADD note TEXT;
  ALTER TABLE cards ADD turn INTEGER;
  ALTER TABLE cards ADD raisedAt INTEGER NOT NULL DEFAULT 0;

  CREATE TABLE turns (
    chat TEXT NOT NULL REFERENCES chats (id),
    number INTEGER NOT NULL,
    title TEXT NOT NULL,
    speaker TEXT NOT NULL,
    session TEXT,                       -- the conversation that it went on with, if any
    messageId TEXT,                     -- the agent's own id for its prompt
    filesBefore TEXT,                   -- checkpoints; none if nothing could have changed
    filesAfter TEXT,
    covered INTEGER NOT NULL DEFAULT 1, -- false if a checkpoint failed
    review TEXT REFERENCES cards (id),
    concluded INTEGER NOT NULL DEFAULT 0,
    undone INTEGER NOT NULL DEFAULT 0,
    credits REAL NOT NULL DEFAULT 0,
    startedAt INTEGER NOT NULL,
    endedAt INTEGER,
    PRIMARY KEY (chat, number)
  ) STRICT;
  CREATE INDEX turns_unconcluded ON turns (chat) WHERE NOT concluded;

  CREATE TABLE undos (                  -- those that can still be undone themselves
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    chat TEXT NOT NULL REFERENCES chats (id),
    json TEXT NOT NULL
  ) STRICT;
  CREATE INDEX undos_by_chat ON undos (chat);

  CREATE TABLE rules (
    id INTEGER PRIMARY KEY CHECK (id = 1),
    text TEXT NOT NULL                  -- the last of the user's that was valid
  ) STRICT;

  CREATE TABLE grants (
    id TEXT PRIMARY KEY,
    scope TEXT NOT NULL,                -- a workspace, or a project's source
    kind TEXT NOT NULL,                 -- always, or approved or refused for a file of settings
    subject TEXT NOT NULL,              -- what is covered, or the file and its digest
    json TEXT NOT NULL,
    UNIQUE (scope, kind, subject)
  ) STRICT;

  CREATE TABLE decisions (
    id INTEGER PRIMARY KEY,
    at INTEGER NOT NULL,
    chat TEXT NOT NULL,
    person TEXT NOT NULL,
    capability TEXT NOT NULL,
    subject TEXT NOT NULL,
    effect TEXT NOT NULL,
    rule TEXT,
    reason TEXT NOT NULL,
    card TEXT
  ) STRICT;

  CREATE TABLE spend (
    day TEXT NOT NULL,
    chat TEXT NOT NULL REFERENCES chats (id),
    person TEXT NOT NULL,
    name TEXT NOT NULL,
    credits REAL NOT NULL,
    turns INTEGER NOT NULL,
    PRIMARY KEY (day, chat, person)
  ) STRICT;

  CREATE TABLE limits (                 -- in place of a setting: for one chat, or for one day
    key TEXT PRIMARY KEY,
    credits REAL NOT NULL
  ) STRICT;

  CREATE TABLE goals (
    chat TEXT PRIMARY KEY REFERENCES chats (id),
    json TEXT NOT NULL
  ) STRICT
  `,
  `
  ALTER TABLE devices ADD seenAt INTEGER NOT NULL DEFAULT 0;
  UPDATE devices SET seenAt = createdAt
  `,
  `
  ALTER TABLE chats ADD named INTEGER NOT NULL DEFAULT 0;      -- by a person, whose title stands
  ALTER TABLE chats ADD pinned INTEGER NOT NULL DEFAULT 0;
  ALTER TABLE chats ADD archived INTEGER NOT NULL DEFAULT 0;
  ALTER TABLE chats ADD unread INTEGER NOT NULL DEFAULT 0;
  ALTER TABLE chats ADD unapplied INTEGER NOT NULL DEFAULT 0;  -- it may hold the only copy of some work
  ALTER TABLE chats ADD deleted INTEGER NOT NULL DEFAULT 0;    -- the row stays, for what it spent
  UPDATE chats SET unapplied = workspace NOT NULL AND NOT direct;
  CREATE INDEX chats_as_listed ON chats (pinned, activeAt, id) WHERE NOT deleted;
  ALTER TABLE turns ADD prompt TEXT;                           -- what it takes to send it again

  CREATE TABLE wary (                   -- folders that a deleted chat had worked in directly
    source TEXT PRIMARY KEY
  ) STRICT;

  CREATE TABLE messages (               -- what people and the agent said, whole, for searching
    id INTEGER PRIMARY KEY,
    chat TEXT NOT NULL REFERENCES chats (id),
    seq INTEGER NOT NULL,
    at INTEGER NOT NULL,
    author TEXT NOT NULL,
    text TEXT NOT NULL,
    UNIQUE (chat, seq)
  ) STRICT;
  CREATE VIRTUAL TABLE search USING fts5 (
    text, content = '', contentless_delete = 1, tokenize = 'unicode61 remove_diacritics 2'
  );
  CREATE TABLE searched (               -- how far each journal has reached the messages
    chat TEXT PRIMARY KEY REFERENCES chats (id),
    seq INTEGER NOT NULL
  ) STRICT
  `,
  `
  DROP INDEX events_by_type;            -- streamed text would double the pages that a commit writes
  CREATE INDEX events_by_type ON events (chat, type, seq)
    WHERE type NOT IN ('text', 'thought', 'tool_output');
  CREATE VIEW landmarks AS              -- the events that can be looked up by their type
    SELECT * FROM events INDEXED BY events_by_type
    WHERE type NOT IN ('text', 'thought', 'tool_output')
  `,
]
