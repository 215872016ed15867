"""Resolve creature IDs, names and mentions from user input."""

from collections.abc import Sequence
from operator import attrgetter

from bot.rules.creatures import Character, Creature
from bot.rules.errors import CommandError
from bot.rules.text.matching import require_match
from bot.rules.text.mentions import parse_user_mention

get_name = attrgetter("name")


def find_user_character[C: Creature](user_id: int, candidates: Sequence[C]) -> C | None:
    """Return the candidate that `user_id` plays, preferring their own to a borrowed one."""
    ranked_candidates = [
        ((creature.party_status != "playing", creature.owner_id != user_id, index), creature)
        for index, creature in enumerate(candidates)
        if isinstance(creature, Character) and user_id in (creature.owner_id, creature.borrower_id)
    ]
    return min(ranked_candidates)[1] if ranked_candidates else None


def require_creature_match[C: Creature](
    input_text: str, candidates: Sequence[C], item_description: str
) -> C:
    """Return the candidate whose player, ID (from a button) or name matches `input_text`."""
    if user_id := parse_user_mention(input_text):
        if character := find_user_character(user_id, candidates):
            return character
        raise CommandError(f"<@{user_id}> has no {item_description} in this game.")
    id_match = next((creature for creature in candidates if creature.id == input_text), None)
    return id_match or require_match(input_text, candidates, item_description, get_name)
