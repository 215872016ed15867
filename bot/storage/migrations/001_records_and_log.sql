-- Current state. `body` is the record as JSON; the other columns are copies for indexing.
CREATE TABLE records (
    id TEXT PRIMARY KEY,
    kind TEXT NOT NULL,
    guild_id BIGINT NOT NULL,
    game_id TEXT,
    owner_id BIGINT,
    slot TEXT,
    due_at DOUBLE PRECISION,
    version BIGINT NOT NULL,
    body TEXT NOT NULL
);
CREATE UNIQUE INDEX records_by_slot ON records (slot) WHERE slot IS NOT NULL;
CREATE INDEX records_by_game ON records (game_id) WHERE game_id IS NOT NULL;
CREATE INDEX records_by_owner ON records (owner_id, guild_id) WHERE owner_id IS NOT NULL;
CREATE INDEX records_by_due ON records (due_at) WHERE due_at IS NOT NULL;

-- The event log. `snapshot` holds the previous record bodies until the entry is undone.
CREATE TABLE log (
    id INTEGER PRIMARY KEY,
    request_id TEXT NOT NULL UNIQUE,
    guild_id BIGINT NOT NULL,
    game_id TEXT,
    channel_id BIGINT NOT NULL,
    user_id BIGINT NOT NULL,
    at DOUBLE PRECISION NOT NULL,
    events TEXT NOT NULL,
    snapshot TEXT,
    undone INTEGER NOT NULL DEFAULT 0,
    message_id BIGINT
);
CREATE INDEX log_by_game ON log (game_id, id) WHERE game_id IS NOT NULL;
CREATE INDEX log_without_game ON log (guild_id) WHERE game_id IS NULL;
CREATE INDEX log_undoable ON log (channel_id, id) WHERE snapshot IS NOT NULL;
CREATE INDEX log_by_user ON log (user_id, game_id, id);

-- The tags of each entry: a creature, an encounter, the message that displays it, and so on.
CREATE TABLE log_topics (
    entry_id BIGINT NOT NULL REFERENCES log (id) ON DELETE CASCADE,
    topic TEXT NOT NULL,
    game_id TEXT NOT NULL,
    PRIMARY KEY (entry_id, topic)
);
CREATE INDEX log_by_topic ON log_topics (topic, game_id, entry_id);
