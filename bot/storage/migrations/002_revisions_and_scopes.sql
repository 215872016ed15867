-- Used only in a game's own row. Every write to the game or its records checks and increments it.
ALTER TABLE records ADD COLUMN revision BIGINT NOT NULL DEFAULT 0;

-- Determines which commands load the record. While the scope of a game's own row is empty, the
-- game is loaded whole, and its next command assigns a scope to each of its records.
ALTER TABLE records ADD COLUMN scope TEXT NOT NULL DEFAULT '';
DROP INDEX records_by_game;
CREATE INDEX records_by_scope ON records (game_id, scope) WHERE game_id IS NOT NULL;
CREATE INDEX records_by_kind ON records (game_id, kind) WHERE game_id IS NOT NULL;
CREATE INDEX records_by_game_owner ON records (game_id, owner_id)
    WHERE game_id IS NOT NULL AND owner_id IS NOT NULL;

-- A character's normalized name, so that a name lookup loads only the characters that can match.
ALTER TABLE records ADD COLUMN name_key TEXT;
CREATE INDEX records_by_name ON records (game_id, name_key) WHERE name_key IS NOT NULL;
