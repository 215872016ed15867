-- Counts a guild's active games. Only an active game has a slot.
CREATE INDEX games_by_guild ON records (guild_id) WHERE kind = 'game' AND slot IS NOT NULL;
