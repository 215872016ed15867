"""Find a past ruling and amend it without reverting later actions."""

from itertools import pairwise
from typing import NamedTuple

from bot.rules import amendments
from bot.rules.actions import ActionOption
from bot.rules.amendments import Ruling, RulingChange
from bot.rules.creatures import Creature
from bot.rules.errors import CommandError
from bot.rules.events import AttackRolled, DiceRolled, EncounterEnded, ProseSubmitted, RulingAmended
from bot.rules.scheduling import prompts
from bot.rules.scheduling.models import RollPrompt
from bot.rules.text.formatting import truncate_text
from bot.rules.text.matching import require_match
from bot.services import log_tags, permissions, snapshots
from bot.services.unit_of_work import UnitOfWork
from bot.storage.event_log import MAX_ENTRY_ID
from bot.storage.rows import LogEntry

_MAX_LISTED_ENTRY_COUNT = 50
_INITIAL_SEARCH_ENTRY_COUNT = 4
_MAX_LATER_ENTRY_COUNT = 200


class UnsafeAmendmentError(CommandError):
    """The amendment would make the game inconsistent; `request_id` must be undone instead."""

    def __init__(self, message: str, request_id: str) -> None:
        super().__init__(message)
        self.request_id = request_id


class LoggedRuling(NamedTuple):
    """A ruling with its amendments applied, and its location in the event log."""

    entry: LogEntry
    ruling_index: int
    ruling: Ruling

    @property
    def key(self) -> str:
        return f"{self.entry.id}.{self.ruling_index}"

    @property
    def label(self) -> str:
        ruling, success = self.ruling, amendments.get_success(self.ruling)
        if isinstance(ruling, AttackRolled):
            description = f"{ruling.actor.name} attacks {ruling.target.name}"
        else:
            description = f"{ruling.roller.name} rolls {ruling.label or ruling.comment}".rstrip()
        verdict = "" if success is None else f", {amendments.format_outcome(ruling, success)}"
        return f"{truncate_text(description, 70)} ({amendments.get_roll(ruling).total}{verdict})"


def _collect_current_rulings(
    unit_of_work: UnitOfWork, entries: list[LogEntry]
) -> list[LoggedRuling]:
    """Return the rulings that the user may see in `entries`, which must be newest first."""
    amended_rulings: dict[tuple[int, int], Ruling] = {}
    logged_rulings = []
    for entry in entries:
        if entry.undone or entry.channel_id != unit_of_work.request.channel_id:
            continue
        events = entry.parse_events()
        for event in events:
            if type(event) is RulingAmended:
                amended_rulings.setdefault((event.entry_id, event.ruling_index), event.ruling)
        rulings = reversed(list(enumerate(amendments.list_rulings(events))))
        logged_rulings += [
            LoggedRuling(entry, index, amended_rulings.get((entry.id, index), ruling))
            for index, ruling in rulings
        ]
    return [logged for logged in logged_rulings if unit_of_work.can_view_event(logged.ruling)]


async def load_recent_rulings(
    unit_of_work: UnitOfWork, entry_count: int = _MAX_LISTED_ENTRY_COUNT
) -> list[LoggedRuling]:
    """Return this channel's rulings in the game's last `entry_count` entries, newest first."""
    state = unit_of_work.require_gm("amend a ruling")
    return _collect_current_rulings(
        unit_of_work,
        await unit_of_work.repository.event_log.fetch_before(
            state.game.id, MAX_ENTRY_ID, entry_count
        ),
    )


async def load_entry_rulings(
    unit_of_work: UnitOfWork, entry: LogEntry | None
) -> list[LoggedRuling]:
    """Return the rulings of `entry`, newest first, or for an amendment the amended ruling."""
    event_log, game_id = unit_of_work.repository.event_log, unit_of_work.state.game.id
    if entry is None or entry.game_id != game_id:
        raise CommandError("That isn't a roll or an attack of this game.")
    if entry.channel_id != unit_of_work.request.channel_id:
        raise CommandError("That was rolled in another channel or thread. Amend it there.")
    if entry.undone:
        raise CommandError("That has been taken back, so there is nothing to amend.")
    events = entry.parse_events()
    if amendment := next((event for event in events if isinstance(event, RulingAmended)), None):
        original_rulings = await load_entry_rulings(
            unit_of_work, await event_log.find_by_id(game_id, amendment.entry_id)
        )
        return [
            logged for logged in original_rulings if logged.ruling_index == amendment.ruling_index
        ]
    amendment_entries = await event_log.fetch_before(
        game_id, MAX_ENTRY_ID, _MAX_LATER_ENTRY_COUNT, log_tags.format_amendment_tag(entry.id)
    )
    logged_rulings = _collect_current_rulings(unit_of_work, [*amendment_entries, entry])
    has_rolls = any(
        isinstance(event, DiceRolled) or (isinstance(event, ProseSubmitted) and event.rolls)
        for event in events
    )
    if not logged_rulings and unit_of_work.is_gm and has_rolls:
        raise UnsafeAmendmentError("The rules have already acted on that roll.", entry.request_id)
    return logged_rulings


async def find_rulings(unit_of_work: UnitOfWork, input_text: str) -> list[LoggedRuling]:
    """Return the ruling whose key or label is `input_text`.

    If `input_text` is blank, return all rulings of the latest action.
    """
    game_id = unit_of_work.require_gm("amend a ruling").game.id
    entry_id, _, index_text = input_text.strip().partition(".")
    is_key = entry_id.isdecimal() and index_text.isdecimal() and len(input_text) < 19
    if is_key:
        entry = await unit_of_work.repository.event_log.find_by_id(game_id, int(entry_id))
        logged_rulings = [
            candidate
            for candidate in await load_entry_rulings(unit_of_work, entry)
            if candidate.ruling_index == int(index_text)
        ]
    elif input_text.strip():
        logged_rulings = await load_recent_rulings(unit_of_work)
    else:
        logged_rulings = await load_recent_rulings(
            unit_of_work, _INITIAL_SEARCH_ENTRY_COUNT
        ) or await load_recent_rulings(unit_of_work)
    if not logged_rulings:
        raise CommandError(
            "There is no such roll among this channel's recent ones. "
            "For an older roll, use Apps > Amend."
        )
    if input_text.strip() and not is_key:
        return [
            require_match(
                input_text, logged_rulings, "recent roll", lambda candidate: candidate.label
            )
        ]
    return [candidate for candidate in logged_rulings if candidate.entry is logged_rulings[0].entry]


async def amend_ruling(unit_of_work: UnitOfWork, input_text: str, change: RulingChange) -> None:
    logged_ruling, *other_rulings = await find_rulings(unit_of_work, input_text)
    if other_rulings:
        raise CommandError("The last action has several rolls. Select one with the roll option.")
    previous_ruling = logged_ruling.ruling
    if isinstance(previous_ruling, AttackRolled) and previous_ruling.lacks_consent:
        raise CommandError("That attack did no harm by itself. Amend it where it was accepted.")
    ruling, changes = amendments.amend_ruling(previous_ruling, change)
    state = unit_of_work.state
    state.emit_event(
        RulingAmended(
            entry_id=logged_ruling.entry.id,
            ruling_index=logged_ruling.ruling_index,
            ruling=ruling,
            changes=tuple(changes),
            secret=previous_ruling.secret,
            reader_ids=previous_ruling.reader_ids,
        )
    )
    if isinstance(ruling, AttackRolled):
        try:
            await _apply_amended_attack(unit_of_work, logged_ruling, ruling)
        except CommandError as error:
            raise UnsafeAmendmentError(error.message, logged_ruling.entry.request_id) from None
    elif ruling.prompt_id and (
        prompt := await unit_of_work.fetch_record(RollPrompt, ruling.prompt_id)
    ):
        prompts.amend_answer(prompt, ruling)


async def _apply_amended_attack(
    unit_of_work: UnitOfWork, logged_ruling: LoggedRuling, attack: AttackRolled
) -> None:
    state = unit_of_work.state
    if attack.hit != amendments.get_success(logged_ruling.ruling):
        await _require_same_encounter(unit_of_work, logged_ruling.entry)
        if not attack.hit:
            await _require_unhealed(unit_of_work, logged_ruling.entry, attack)
        amendments.apply_reversed_outcome(state, attack)
    elif attack.hit and attack.track == "physical":
        state.system.combat_rules.amend_hit(state, attack)


async def _require_same_encounter(unit_of_work: UnitOfWork, entry: LogEntry) -> None:
    event_log, game_id = unit_of_work.repository.event_log, unit_of_work.state.game.id
    for later_entry in await event_log.fetch_after(
        game_id, entry.id - 1, _MAX_LATER_ENTRY_COUNT, log_tags.ENCOUNTER_TAG
    ):
        is_applicable = later_entry.channel_id == entry.channel_id and not later_entry.undone
        if is_applicable and any(
            isinstance(event, EncounterEnded) for event in later_entry.parse_events()
        ):
            raise CommandError("A fight has ended since then, and its wounds are settled.")


async def _require_unhealed(
    unit_of_work: UnitOfWork, entry: LogEntry, attack: AttackRolled
) -> None:
    """Raise `CommandError` if the target of `attack` was healed after `entry`.

    Wounds are indistinguishable, so any healing may already have removed this one.
    """
    state = unit_of_work.state
    target = amendments.require_target(state, attack)
    # The wound count before each change, and whether that change was an amendment.
    wound_history: list[tuple[int, bool]] = []
    for later_entry in await unit_of_work.repository.event_log.fetch_after(
        state.game.id, entry.id, _MAX_LATER_ENTRY_COUNT, target.id
    ):
        for record_snapshot in snapshots.parse_snapshot(later_entry.snapshot or "[]"):
            if record_snapshot.id == target.id and record_snapshot.body:
                wound_count = Creature.model_validate_json(record_snapshot.body).wounds.get(
                    attack.track, 0
                )
                is_amendment = any(
                    isinstance(event, RulingAmended) for event in later_entry.parse_events()
                )
                wound_history.append((wound_count, is_amendment))
    wound_history.append((target.wounds.get(attack.track, 0), False))
    if any(
        next_wound_count < wound_count and not is_amendment
        for (wound_count, is_amendment), (next_wound_count, _) in pairwise(wound_history)
    ):
        raise CommandError(
            f"{target.name} has been healed since, so that wound may be gone already."
        )


def list_late_reactions(
    unit_of_work: UnitOfWork, rulings: list[LoggedRuling] | None = None
) -> list[ActionOption]:
    """Return the user's reaction options for `rulings`, or for any recent attack if None."""
    state = unit_of_work.state
    playable_creatures = permissions.list_playable_creatures(unit_of_work)
    if not (playable_creatures or unit_of_work.is_gm):
        raise permissions.create_no_character_error(unit_of_work)
    attacks = (
        [None] if rulings is None else [logged_ruling.ruling for logged_ruling in reversed(rulings)]
    )
    return [
        option
        for attack in attacks
        if not isinstance(attack, DiceRolled)
        for creature in playable_creatures
        for option in state.system.combat_rules.list_reaction_options(state, creature, attack)
    ]
