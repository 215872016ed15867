"""Combat events store the facts that their sentences are derived from."""

from bot.rules.events import deserialize_event
from bot.systems.microlite5e.combat.resolution.events import (
    DamageReversed,
    DamageTaken,
    HealingReceived,
    PowerUsed,
)
from tests.support.combat_scenarios import PALADIN, WIZARD, create_party_harness


def get_stored_event(harness, event_type):
    """Return the last command's only event of `event_type`, after a JSON round trip."""
    [event] = [event for event in harness.state.events if isinstance(event, event_type)]
    stored_event = deserialize_event(event.model_dump(mode="json"))
    assert stored_event == event
    return stored_event


def test_damage_stores_its_source_target_amount_and_type():
    harness = create_party_harness(Ada=WIZARD).cast_spell("Ada", "fire bolt", "Dummy", [15, 7])
    event = get_stored_event(harness, DamageTaken)
    assert (event.source.name, event.creature.name) == ("Ada", "Dummy")
    assert event.amounts == (("fire", 7, None),)
    assert event.format_text(is_gm=False) == "Dummy takes 7 fire: hurt."
    assert event.format_text(is_gm=True) == "Dummy takes 7 fire: HP 493/500."


def test_a_hidden_source_neither_appears_in_damage_nor_makes_it_secret():
    harness = create_party_harness(Ada=PALADIN)
    harness.get_creature("Dummy").hidden = True
    harness.advance_to_turn("Dummy").make_attack("Dummy", "Ada", faces=[19, 3])
    event = get_stored_event(harness, DamageTaken)
    assert event.source.name == "Dummy"
    assert not event.secret
    assert "Dummy" not in event.format_text(is_gm=False)


def test_healing_and_its_power_store_the_amount_and_cost():
    harness = create_party_harness(Ada=PALADIN, Bo=WIZARD).apply_damage("Bo", 4)
    harness.use_power("Ada", "Lay on Hands", "Bo", amount="3")
    event = get_stored_event(harness, HealingReceived)
    assert (event.source.name, event.creature.name, event.amount) == ("Ada", "Bo", 3)
    assert get_stored_event(harness, PowerUsed).amounts_by_counter_id == {"lay-on-hands": 3}


def test_a_reaction_stores_its_slot_and_the_damage_that_it_cancelled():
    harness = create_party_harness(Ada=WIZARD).advance_to_turn("Dummy")
    harness.make_attack("Dummy", "Ada", faces=[harness["Ada"].ac - 5, 4])
    harness.select_option("Ada: Shield")
    event = get_stored_event(harness, DamageReversed)
    assert (event.reason, event.source.name, event.amount) == ("missed", "Dummy", 4)
    assert get_stored_event(harness, PowerUsed).amounts_by_counter_id == {"slot-1": 1}
