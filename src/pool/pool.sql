-- `revision` rises with every change to a person, so the index knows what it has not seen.
CREATE TABLE state (
    identity INTEGER NOT NULL,
    revision INTEGER NOT NULL,
    ontology_revision INTEGER NOT NULL,
    uses_built_in INTEGER NOT NULL,
    imports_stamp INTEGER NOT NULL
);
INSERT INTO state VALUES (random(), 0, 0, 1, 0);

CREATE TABLE people (
    key INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL UNIQUE,
    revision INTEGER NOT NULL,
    imported_at INTEGER NOT NULL,
    corrections TEXT
);
CREATE INDEX people_by_revision ON people (revision);

-- An erasure is swept once every store has been rewritten after it.
CREATE TABLE erased (key INTEGER PRIMARY KEY, revision INTEGER NOT NULL, is_swept INTEGER NOT NULL);
CREATE INDEX erased_unswept ON erased (revision) WHERE NOT is_swept;

-- A digest of each record that was erased by age.
CREATE TABLE expired (mark INTEGER PRIMARY KEY);

CREATE TABLE sources (key INTEGER PRIMARY KEY, origin TEXT NOT NULL UNIQUE);

-- What one file says about one person. A person's resume is their records, merged oldest first.
CREATE TABLE records (
    key INTEGER PRIMARY KEY,
    person INTEGER NOT NULL REFERENCES people ON DELETE CASCADE,
    source INTEGER NOT NULL,
    own_key TEXT NOT NULL,
    revision INTEGER NOT NULL,
    digest INTEGER NOT NULL,
    text_digest INTEGER,
    email TEXT,
    phone TEXT,
    name TEXT,
    resume TEXT NOT NULL,
    UNIQUE (source, own_key)
);
CREATE INDEX records_by_person ON records (person);
CREATE INDEX records_by_text ON records (text_digest) WHERE text_digest IS NOT NULL;
CREATE INDEX records_by_email ON records (email) WHERE email IS NOT NULL;
CREATE INDEX records_by_name ON records (name) WHERE name IS NOT NULL;

CREATE TABLE originals (
    record INTEGER PRIMARY KEY REFERENCES records ON DELETE CASCADE,
    file_name TEXT NOT NULL,
    bytes BLOB NOT NULL
);

CREATE TABLE ontologies (key INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, layer TEXT NOT NULL);

CREATE TABLE lessons (key INTEGER PRIMARY KEY AUTOINCREMENT, lesson TEXT NOT NULL UNIQUE);
