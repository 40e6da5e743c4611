#include "store/schema.hpp"

#include <array>

namespace lumen {
namespace {

// Times are milliseconds since 1970 in UTC. Tags are one to a line. Content comes last, so that reading the other
// columns never walks a long text's overflow pages.
constexpr std::array k_store{R"sql(
CREATE TABLE store (
  seq           INTEGER NOT NULL, -- rises with every change
  generation    INTEGER NOT NULL, -- changes when what a process has loaded can no longer be brought up to date
  retired       INTEGER NOT NULL, -- set before the file is merged, moved or removed
  index_version INTEGER NOT NULL,
  active        INTEGER NOT NULL, -- how many memories are in that state
  project       BLOB NOT NULL     -- the catalog's record of this project, from which the catalog can be rebuilt
) STRICT;
INSERT INTO store VALUES (0, 0, 0, 0, 0, x'');

CREATE TABLE memories (
  row           INTEGER PRIMARY KEY AUTOINCREMENT,
  fingerprint   INTEGER NOT NULL, -- of title and content
  id            TEXT NOT NULL UNIQUE,
  revision      INTEGER NOT NULL,
  state         TEXT NOT NULL CHECK (state = 'active' OR state = 'superseded' OR state = 'trashed' OR state = 'moved'
                                     OR state = 'done'),
  superseded_by TEXT NOT NULL,
  category      TEXT NOT NULL,
  importance    INTEGER NOT NULL CHECK (importance BETWEEN 1 AND 5),
  confidence    REAL NOT NULL CHECK (confidence BETWEEN 0 AND 1),
  created_at    INTEGER NOT NULL,
  updated_at    INTEGER NOT NULL,
  expires_at    INTEGER,
  client        TEXT NOT NULL,
  door          TEXT NOT NULL,
  branch        TEXT NOT NULL,
  git_commit    TEXT NOT NULL,
  run           TEXT NOT NULL,
  folder        TEXT NOT NULL,
  key           TEXT NOT NULL,
  side_branch   TEXT NOT NULL,
  due_at        INTEGER,
  due_repeat    TEXT NOT NULL,
  due_start     TEXT NOT NULL,
  anchors       TEXT NOT NULL, -- JSON, or empty
  source        TEXT NOT NULL,
  title         TEXT NOT NULL,
  tags          TEXT NOT NULL,
  content       TEXT NOT NULL
) STRICT;
CREATE INDEX memories_by_text ON memories (fingerprint);
CREATE INDEX memories_by_update ON memories (updated_at);
CREATE INDEX memories_by_creation ON memories (created_at);
CREATE INDEX memories_by_importance ON memories (importance, updated_at);
CREATE INDEX memories_by_key ON memories (key) WHERE key != '';
CREATE INDEX memories_by_successor ON memories (superseded_by) WHERE superseded_by != '';
CREATE INDEX memories_by_expiry ON memories (expires_at) WHERE state = 'active' AND expires_at IS NOT NULL;
CREATE INDEX memories_by_weight ON memories (category, importance, updated_at, expires_at) WHERE state = 'active';
CREATE INDEX memories_by_folder ON memories (folder, importance, updated_at) WHERE state = 'active' AND folder != '';
CREATE INDEX memories_by_due ON memories (due_at) WHERE state = 'active' AND due_at IS NOT NULL;
CREATE INDEX memories_by_anchors ON memories (anchors) WHERE anchors != '';

-- A full snapshot of a memory after each change.
CREATE TABLE revisions (
  seq           INTEGER PRIMARY KEY,
  change_set    TEXT NOT NULL, -- shared by all that one call or import wrote
  changed_at    INTEGER NOT NULL,
  away          INTEGER NOT NULL, -- the memory was in another scope then
  row           INTEGER NOT NULL,
  id            TEXT NOT NULL,
  revision      INTEGER NOT NULL,
  state         TEXT NOT NULL,
  superseded_by TEXT NOT NULL,
  category      TEXT NOT NULL,
  importance    INTEGER NOT NULL,
  confidence    REAL NOT NULL,
  created_at    INTEGER NOT NULL,
  updated_at    INTEGER NOT NULL,
  expires_at    INTEGER,
  client        TEXT NOT NULL,
  door          TEXT NOT NULL,
  branch        TEXT NOT NULL,
  git_commit    TEXT NOT NULL,
  run           TEXT NOT NULL,
  folder        TEXT NOT NULL,
  key           TEXT NOT NULL,
  side_branch   TEXT NOT NULL,
  due_at        INTEGER,
  due_repeat    TEXT NOT NULL,
  due_start     TEXT NOT NULL,
  anchors       TEXT NOT NULL,
  source        TEXT NOT NULL,
  title         TEXT NOT NULL,
  tags          TEXT NOT NULL,
  content       TEXT NOT NULL,
  UNIQUE (row, revision)
) STRICT;
CREATE INDEX revisions_by_change ON revisions (change_set);
CREATE INDEX revisions_after_first ON revisions (row) WHERE revision > 1;

-- Revisions that were made in another store, and the import that brought each. They keep their own author and change.
CREATE TABLE arrivals (
  seq           INTEGER PRIMARY KEY, -- the revision's
  change_set    TEXT NOT NULL,
  changed_at    INTEGER NOT NULL,
  client        TEXT NOT NULL,
  run           TEXT NOT NULL
) STRICT;
CREATE INDEX arrivals_by_change ON arrivals (change_set);

-- Changes that wait for a person's review. All their text is redacted.
CREATE TABLE proposals (
  number        INTEGER PRIMARY KEY,
  id            TEXT NOT NULL UNIQUE,
  fingerprint   INTEGER NOT NULL, -- of the changes, so that asking again adds nothing
  proposed_at   INTEGER NOT NULL,
  operation     TEXT NOT NULL,
  project       TEXT NOT NULL,    -- the id of the call's, which a change of global memory has too
  folder        TEXT NOT NULL,
  client        TEXT NOT NULL,
  door          TEXT NOT NULL,
  branch        TEXT NOT NULL,
  git_commit    TEXT NOT NULL,
  run           TEXT NOT NULL,
  changes       TEXT NOT NULL,    -- JSON: what it would change, from which revision, and the diff
  arguments     TEXT NOT NULL     -- JSON: what approval runs the operation with
) STRICT;

-- Persona files and skills.
CREATE TABLE documents (
  kind          TEXT NOT NULL CHECK (kind = 'persona' OR kind = 'skill'),
  key           TEXT NOT NULL,    -- the folded name
  revision      INTEGER NOT NULL, -- the latest
  PRIMARY KEY (kind, key)
) STRICT, WITHOUT ROWID;

CREATE TABLE document_revisions (
  number        INTEGER PRIMARY KEY,
  kind          TEXT NOT NULL,
  key           TEXT NOT NULL,
  revision      INTEGER NOT NULL,
  name          TEXT NOT NULL,
  removed       INTEGER NOT NULL,
  changed_at    INTEGER NOT NULL,
  change_set    TEXT NOT NULL,
  client        TEXT NOT NULL,
  door          TEXT NOT NULL,
  branch        TEXT NOT NULL,
  git_commit    TEXT NOT NULL,
  run           TEXT NOT NULL,
  fingerprint   TEXT NOT NULL,
  manual        INTEGER NOT NULL,
  arrival       TEXT NOT NULL,    -- the import that brought it, if it was made in another store
  description   TEXT NOT NULL,
  content       TEXT NOT NULL,
  UNIQUE (kind, key, revision)
) STRICT;

CREATE TABLE document_files (
  revision      INTEGER NOT NULL, -- a number of document_revisions
  path          TEXT NOT NULL,
  executable    INTEGER NOT NULL,
  blob          INTEGER NOT NULL,
  PRIMARY KEY (revision, path)
) STRICT, WITHOUT ROWID;

CREATE TABLE document_blobs (
  number        INTEGER PRIMARY KEY,
  hash          INTEGER NOT NULL,
  bytes         BLOB NOT NULL
) STRICT;

CREATE TABLE usage (
  row           INTEGER PRIMARY KEY,
  access_count  INTEGER NOT NULL,
  last_accessed INTEGER NOT NULL
) STRICT;
CREATE INDEX usage_by_count ON usage (access_count);

-- Pairs of memories that a person found both true. It holds until either text changes.
CREATE TABLE dismissed (
  pair INTEGER PRIMARY KEY -- a hash of both ids and both texts
) STRICT;
)sql"};

constexpr std::array k_catalog{R"sql(
CREATE TABLE projects (
  id           TEXT PRIMARY KEY,
  name         TEXT NOT NULL,
  root_commit  TEXT NOT NULL,
  allow_global INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE aliases (
  kind     TEXT NOT NULL CHECK (kind = 'name' OR kind = 'remote' OR kind = 'folder'),
  value    TEXT NOT NULL,
  project  TEXT NOT NULL,
  identity TEXT NOT NULL, -- of a folder's repository, which a move keeps and a new clone does not
  PRIMARY KEY (kind, value, project)
) STRICT, WITHOUT ROWID;
CREATE INDEX aliases_by_project ON aliases (project);

CREATE TABLE tokens (
  digest     TEXT PRIMARY KEY, -- SHA-256 of the token, which itself is kept nowhere
  name       TEXT NOT NULL UNIQUE COLLATE NOCASE,
  created_at INTEGER NOT NULL,
  is_owner   INTEGER NOT NULL,
  may_write  INTEGER NOT NULL,
  has_global INTEGER NOT NULL,
  projects   TEXT NOT NULL     -- their ids, separated by spaces, or * for all
) STRICT, WITHOUT ROWID;
)sql"};

constexpr std::array k_activity{R"sql(
CREATE TABLE calls (
  number    INTEGER PRIMARY KEY,
  at        INTEGER NOT NULL,
  operation TEXT NOT NULL,
  project   TEXT NOT NULL,
  client    TEXT NOT NULL,
  door      TEXT NOT NULL,
  outcome   TEXT NOT NULL,
  ids       TEXT NOT NULL,
  rule      TEXT NOT NULL
) STRICT;

-- What hooks have given to each conversation.
CREATE TABLE given (
  conversation INTEGER NOT NULL, -- a hash of the client's id for it
  what         TEXT NOT NULL,    -- a memory's id, or a mark
  at           INTEGER NOT NULL,
  PRIMARY KEY (conversation, what)
) STRICT, WITHOUT ROWID;
CREATE INDEX given_by_time ON given (at);

-- What came of searching this machine's checkouts for cited lines and renamed files, and of counting its stores.
CREATE TABLE searches (
  number   INTEGER PRIMARY KEY,
  question INTEGER NOT NULL UNIQUE, -- a hash of the checkout and of what was looked for
  stamp    INTEGER NOT NULL,        -- a hash of what the answer depends on
  project  TEXT NOT NULL,
  answer   TEXT NOT NULL            -- line numbers, or paths of the project
) STRICT;
)sql"};

} // namespace

Migrations store_migrations() {
  return k_store;
}

Migrations catalog_migrations() {
  return k_catalog;
}

Migrations activity_migrations() {
  return k_activity;
}

} // namespace lumen
