"""Start, configure and end a game."""

from bot.rules.encounter import roster, visibility
from bot.rules.encounter_record import Encounter
from bot.rules.errors import CommandError
from bot.rules.game import DEFAULT_GAME_NAME, Game
from bot.rules.game_state import GameState
from bot.rules.scheduling.models import Prompt
from bot.rules.target_lookup import get_name
from bot.rules.text.matching import require_match
from bot.rules.text.normalization import clean_name
from bot.rules.user_ref import UserRef
from bot.services import party_events, private_threads
from bot.services.request_context import generate_id
from bot.services.unit_of_work import UnitOfWork
from bot.systems.registry import RULE_SYSTEMS, list_game_settings

GmChange = party_events.GmChange
MAX_GM_COUNT = 10


async def start_game(
    unit_of_work: UnitOfWork, system: str, name: str = "", level: int | None = None
) -> None:
    request = unit_of_work.request
    if not request.guild_id:
        raise CommandError("Cannot start a game in a DM. Use /game start in a server's channel.")
    if existing_state := unit_of_work.optional_state:
        if existing_state.game.channel_id == request.channel_id:
            raise CommandError(
                f"{existing_state.game.name} is already played here. /game show has the details."
            )
        # The new game would replace the existing game in this thread.
        _require_gm_or_manager(unit_of_work, "start another game in one of its threads")
        if existing_state.encounter:
            raise CommandError(
                f"{existing_state.game.name} has a fight in this thread. That must end first."
            )
        if any(
            prompt.channel_id == request.channel_id and not prompt.closed
            for prompt in existing_state.list_loaded_records(Prompt)
        ):
            raise CommandError(
                f"{existing_state.game.name} has an open scene or roll request in this thread. "
                "That must close first."
            )
    system = require_match(system, RULE_SYSTEMS, "rule system")
    game_id = generate_id()
    game = Game(
        id=game_id,
        game_id=game_id,
        guild_id=request.guild_id,
        channel_id=request.channel_id,
        name=clean_name(name) if name else DEFAULT_GAME_NAME,
        system=system,
        gm_ids=[request.user_id],
    )
    state = unit_of_work.select_game(unit_of_work.add_record(game))
    state.emit_message(f"{game.name} begins: {system}, with {request.name} as GM.")
    if level is not None:
        if not any(setting.name == "level" for setting in list_game_settings(game)):
            raise CommandError(
                f"Cannot use level {level}: {system} has no levels. Omit that option."
            )
        await set_option(unit_of_work, "level", str(level))


async def set_option(unit_of_work: UnitOfWork, option: str, input_text: str) -> None:
    state = unit_of_work.require_gm("change its settings")
    setting = require_match(
        "-".join(option.split()), list_game_settings(state.game), "option", get_name
    )
    value = setting.parse_value(input_text)
    if value == setting.get_value(state.game) and setting.name in state.game.settings:
        raise CommandError(f"{setting.name} is already {value}.")
    state.game.settings[setting.name] = value
    state.emit_message(f"The GM sets {setting.name} to {value}.")
    if setting in state.system.settings:
        for character in state.characters:
            state.system.character_rules.adapt_to_game(state, character)


def _require_gm_or_manager(unit_of_work: UnitOfWork, action_description: str) -> GameState:
    """Return the game state. Raises `CommandError` unless the user is a GM or guild manager."""
    if not unit_of_work.request.can_manage_guild:
        return unit_of_work.require_gm(f"{action_description} (or a member with Manage Server)")
    return unit_of_work.state


async def change_gm(unit_of_work: UnitOfWork, change: GmChange, user_id: int, name: str) -> None:
    state = _require_gm_or_manager(unit_of_work, "change who runs it")
    game = state.game
    other_gm_ids = [gm_id for gm_id in game.gm_ids if gm_id != user_id]
    if change == "hand over":
        game.gm_ids = [user_id]
    elif change == "add":
        if user_id in game.gm_ids:
            raise CommandError(f"{name} is already a GM here.")
        if len(other_gm_ids) >= MAX_GM_COUNT:
            raise CommandError(f"Cannot add {name}: a game has {MAX_GM_COUNT} GMs at most.")
        game.gm_ids.append(user_id)
    else:
        if user_id not in game.gm_ids:
            raise CommandError(f"{name} isn't a GM here.")
        if not other_gm_ids:
            raise CommandError("A game needs a GM. Hand it over, or use /game end.")
        game.gm_ids = other_gm_ids
    state.emit_event(
        party_events.GmChanged(user=UserRef(user_id, name), change=change, reader_ids=(user_id,))
    )


async def end_game(unit_of_work: UnitOfWork) -> None:
    state = _require_gm_or_manager(unit_of_work, "end it")
    for encounter in state.list_records(Encounter):
        encounter_state = (
            state
            if encounter is state.encounter
            else unit_of_work.create_game_state(state.game, encounter.channel_id)
        )
        is_secret = private_threads.is_other_private_thread(state, encounter.channel_id)
        with visibility.conceal_events(state, is_secret=is_secret):
            roster.end_encounter(encounter_state, counts_for_advancement=False)
    state.game.ended = True
    state.emit_message(f"{state.game.name} has ended. Its characters stay with their players.")
