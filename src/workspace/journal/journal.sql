-- Incoming messages. Once one is answered its content is emptied, and its key stays to recognise a redelivery.
CREATE TABLE inbox (
    sequence INTEGER PRIMARY KEY AUTOINCREMENT,
    key TEXT NOT NULL UNIQUE,
    thread TEXT NOT NULL,
    at INTEGER NOT NULL,
    content TEXT
);
CREATE INDEX inbox_waiting ON inbox (thread, sequence) WHERE content IS NOT NULL;

-- The bot's own messages, so that a reply or a reaction to one finds its thread and its meaning.
CREATE TABLE sent (key TEXT PRIMARY KEY, thread TEXT NOT NULL, at INTEGER NOT NULL, reactions TEXT NOT NULL) WITHOUT ROWID;

-- The last event handled in each Matrix room.
CREATE TABLE cursors (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

CREATE TABLE remarks (
    person INTEGER NOT NULL,
    is_status INTEGER NOT NULL,
    text TEXT NOT NULL,
    author TEXT NOT NULL,
    at INTEGER NOT NULL,
    message TEXT NOT NULL,
    UNIQUE (person, message, is_status)
);
CREATE INDEX statuses ON remarks (person) WHERE is_status;

CREATE TABLE searches (
    id INTEGER PRIMARY KEY,
    thread TEXT NOT NULL,
    owner TEXT NOT NULL,
    name TEXT,
    at INTEGER NOT NULL,
    -- The highest person key that a watched search has seen. Null if it is not watched.
    watched_past INTEGER,
    is_kept INTEGER NOT NULL,
    state TEXT NOT NULL
);
CREATE INDEX searches_by_time ON searches (at);
CREATE INDEX searches_watched ON searches (watched_past) WHERE watched_past IS NOT NULL;

-- The decision log. It holds people's keys, and nothing else of them.
CREATE TABLE decisions (message TEXT NOT NULL UNIQUE, at INTEGER NOT NULL, entry TEXT NOT NULL, brief INTEGER);
-- An offer's words, once for all the turns of its search.
CREATE TABLE briefs (digest INTEGER PRIMARY KEY, brief TEXT NOT NULL);

CREATE TABLE uploads (id INTEGER PRIMARY KEY AUTOINCREMENT, message TEXT NOT NULL UNIQUE, at INTEGER NOT NULL, model TEXT);
CREATE TABLE upload_files (upload INTEGER NOT NULL REFERENCES uploads ON DELETE CASCADE, name TEXT NOT NULL, bytes BLOB NOT NULL);
CREATE TABLE reports (id INTEGER PRIMARY KEY AUTOINCREMENT, at INTEGER NOT NULL, report BLOB NOT NULL);

-- The people of one upload. In a screening, each value is a probability in 255ths.
CREATE TABLE lists (id INTEGER PRIMARY KEY AUTOINCREMENT, screened_at INTEGER);
CREATE TABLE list_members (list INTEGER NOT NULL, person INTEGER NOT NULL, value INTEGER NOT NULL, PRIMARY KEY (list, person)) WITHOUT ROWID;
