"""Bards, clerics and druids. Expected values derive from the SRD and the damage table."""

import math
import random

import pytest

from bot.rules.errors import CommandError, RuleViolationError
from tests.support.combat_harness import FOE
from tests.support.combat_scenarios import LOW_HIGH, STRONG_DUMMY, create_class_harness


@pytest.mark.parametrize(("level", "die"), [(1, 6), (5, 8), (10, 10), (15, 12)])
def test_bardic_inspiration_applies_to_one_roll(level, die):
    harness = create_class_harness("bard", level).use_power("Hero", "bardic inspiration", "Friend")
    assert harness["Hero"].get_remaining_uses("bardic-inspiration") == 4 - 1
    assert [harness.roll_check("Friend", "wis").total for _ in range(2)] == [10 + die, 10]


def test_bardic_inspiration_is_spent_only_on_a_missed_attack():
    harness = create_class_harness("bard", 1, foes="Dummy hp 900 ac 22").use_power(
        "Hero", "bardic inspiration", "Friend"
    )
    assert (
        harness.make_attack("Friend", FOE, "Sword", faces=[19]).attacks[0].roll.total == 19 + 3 + 6
    )
    assert harness.make_attack("Friend", FOE, "Sword").attacks[0].roll.total == 10 + 3 + 6 + 6
    assert not harness.get_creature("Friend").effects


def test_bard_cannot_inspire_themselves():
    with pytest.raises(CommandError, match="someone else"):
        create_class_harness("bard", 1).use_power("Hero", "bardic inspiration")


@pytest.mark.parametrize(("level", "expected_remaining"), [(4, 3), (5, 4)])
def test_font_of_inspiration(level, expected_remaining):
    harness = create_class_harness("bard", level).use_power("Hero", "bardic inspiration", "Friend")
    assert (
        harness.take_rest("Hero", "short")["Hero"].get_remaining_uses("bardic-inspiration")
        == expected_remaining
    )


def test_jack_of_all_trades_rounds_down():
    harness = create_class_harness("bard", 5)
    assert [
        harness.roll_check("Hero", text).total for text in ("wis", "wis bard", "initiative")
    ] == [11, 13, 13]


def test_song_of_rest_helps_any_creature_that_spends_hit_dice():
    harness = create_class_harness("bard", 9, in_encounter=False)
    harness.apply_damage("Friend", 30).take_rest("Friend", "short", amount="1")
    assert harness.get_damage_taken("Friend") == 30 - (6 + 1) - 8


def test_countercharm_covers_the_party():
    harness = create_class_harness("bard", 6).use_power("Hero", "countercharm")
    assert harness.roll_check("Friend", "str save vs fear", faces=LOW_HIGH).total == 17 + 3 + 4
    assert harness.roll_check("Friend", "str save", faces=LOW_HIGH).total == 3 + 3 + 4


def test_cutting_words_reduce_an_attack_or_its_damage():
    harness = (
        create_class_harness("bard", 3)
        .make_attack(FOE, "Friend")
        .use_power("Hero", "cutting words", "Friend")
    )  # 15 - 6 misses AC 12.
    assert (
        harness.get_damage_taken("Friend"),
        harness["Hero"].get_remaining_uses("bardic-inspiration"),
    ) == (0, 3)
    assert (
        create_class_harness("bard", 5)
        .make_attack(FOE, "Hero")
        .use_power("Hero", "cutting words: damage")
        .get_damage_taken("Hero")
        == 20 - 8
    )
    assert create_class_harness("bard", 10).use_power(
        "Hero", "cutting remark", "Dummy"
    ).dice.rolled_sides == [10]


def test_peerless_skill():
    harness = create_class_harness("bard", 14).use_power("Hero", "peerless skill")
    assert (
        harness.dice.rolled_sides,
        harness["Hero"].get_remaining_uses("bardic-inspiration"),
    ) == ([10], 3)


@pytest.mark.parametrize(
    ("class_id", "counter", "spent", "expected_remaining"),
    [("bard", "bardic-inspiration", 4, 1), ("bard", "bardic-inspiration", 2, 2),
     ("monk", "ki", 20, 4), ("monk", "ki", 19, 1)],
)  # fmt: skip
def test_empty_counter_partly_refills_at_initiative(class_id, counter, spent, expected_remaining):
    harness = create_class_harness(class_id, 20, in_encounter=False)
    harness["Hero"].spend_counter(counter, spent)
    assert (
        harness.start_encounter(STRONG_DUMMY)["Hero"].get_remaining_uses(counter)
        == expected_remaining
    )


def test_turn_undead_lasts_until_they_are_hurt():
    harness = create_class_harness("cleric", 2, foes="zombie, wolf").use_power(
        "Hero", "turn undead", "zombie, wolf"
    )
    assert [roll.dc for roll in harness.rolls] == [8 + 2 + 4]
    assert (
        bool(harness[FOE].find_effect("turned")),
        harness["Hero"].get_remaining_uses("channel-divinity"),
    ) == (
        True,
        0,
    )
    assert not harness.apply_damage(FOE, 1).get_creature(FOE).effects


@pytest.mark.parametrize(
    ("level", "undead"),
    [(5, "shadow"), (8, "ghoul"), (11, "ghast"), (14, "mummy"), (17, "ghost")],
)  # CR 1/2, 1, 2, 3 and 4
def test_destroy_undead(level, undead):
    def is_destroyed(level):
        harness = create_class_harness("cleric", level, foes=undead)
        return harness.use_power("Hero", "turn undead", undead, faces=[1, 1])[FOE].combat_state.dead

    assert (is_destroyed(level - 1), is_destroyed(level)) == (False, True)


@pytest.mark.parametrize(
    ("level", "roll", "succeeds"), [(10, 10, True), (10, 11, False), (20, 100, True)]
)
def test_divine_intervention(level, roll, succeeds):
    harness = create_class_harness("cleric", level).use_power(
        "Hero", "divine intervention", faces=[roll]
    )
    assert ("intervenes" in harness.message_text) == succeeds
    assert harness["Hero"].get_remaining_uses("divine-intervention") == 0


def test_successful_divine_intervention_recharges_after_seven_long_rests():
    harness = create_class_harness("cleric", 20).use_power("Hero", "divine intervention")
    for _ in range(6):
        harness.take_rest("Hero", "long")
    with pytest.raises(RuleViolationError, match="1 more long rest"):
        harness.use_power("Hero", "divine intervention")
    assert (
        "intervenes"
        in harness.take_rest("Hero", "long").use_power("Hero", "divine intervention").message_text
    )


@pytest.mark.parametrize(
    ("level", "dice", "self_healing"), [(3, 1 + 1, 0), (6, 1 + 1, 4), (17, 16, 4)]
)
def test_life_clerics_healing(level, dice, self_healing):
    harness = create_class_harness("cleric", level).apply_damage("Hero", 10)
    harness.apply_damage("Friend", 50).cast_spell(
        "Hero", "cure wounds", "Friend", slot=2, faces=[1, 1]
    )
    assert (harness.get_damage_taken("Friend"), harness.get_damage_taken("Hero")) == (
        50 - dice - 4 - (2 + 2),
        10 - self_healing,
    )


def test_preserve_life_stops_at_half():
    with pytest.raises(RuleViolationError, match="half"):
        create_class_harness("cleric", 2).apply_damage("Hero", 1).use_power("Hero", "preserve life")
    harness = create_class_harness("cleric", 2).apply_damage("Hero", 12)  # Of 15 HP.
    harness.apply_damage("Friend", 90).use_power("Hero", "preserve life", "Hero, Friend")
    assert (harness["Hero"].hp, harness.get_damage_taken("Friend")) == (7, 90 - (10 - 4))


@pytest.mark.parametrize(("level", "extra"), [(7, 0), (8, 8), (14, 16)])
def test_divine_strike_is_once_a_turn(level, extra):
    assert (
        create_class_harness("cleric", level)
        .make_attack("Hero", FOE, "Sword", flurry=True)
        .get_damage_taken(FOE)
        == 2 * ((6 + 3) // 2) + extra
    )


def test_wild_shape_uses_beast_stats_until_form_hp_is_zero():
    harness = create_class_harness("druid", 2).use_power("Hero", "wild shape: wolf")
    wolf = harness["Hero"]
    assert (wolf.ac, wolf.form_hp, harness["Hero"].get_remaining_uses("wild-shape")) == (13, 11, 1)
    assert (harness.roll_check("Hero", "str").total, harness.roll_check("Hero", "wis").total) == (
        10 + 1,
        10 + 4,
    )
    assert (
        harness.advance_to_turn("Hero").make_attack("Hero", FOE).get_damage_taken(FOE) == 2 * 4 + 2
    )
    assert (
        harness.apply_damage("Hero", 14).get_damage_taken("Hero"),
        harness["Hero"].is_transformed,
    ) == (3, False)


@pytest.mark.parametrize(
    ("beast", "level"),
    [("black bear", 4), ("constrictor snake", 4), ("brown bear", 8), ("owl", 8)],
)
def test_wild_shape_requires_levels_for_cr_swimming_and_flight(beast, level):
    with pytest.raises(RuleViolationError, match=f"level {level}"):
        create_class_harness("druid", level - 1).use_power("Hero", f"wild shape {beast}")
    assert (
        create_class_harness("druid", level)
        .use_power("Hero", f"Wild Shape: {beast.upper()}")["Hero"]
        .is_transformed
    )


@pytest.mark.parametrize(
    ("input_text", "expected_message"),
    [("", "needs a beast"), ("goblin", "no beast"), ("swarm of rats", "no beast"),
     ("polar bear", "CR 1"), ("bear", "could be")],
)  # fmt: skip
def test_wild_shape_rejects_invalid_forms(input_text, expected_message):
    with pytest.raises(CommandError, match=expected_message):
        create_class_harness("druid", 20).use_power("Hero", "wild shape", amount=input_text)


def test_beast_keeps_concentrating_but_casts_only_with_beast_spells():
    def create_wild_shape_harness(level):
        harness = create_class_harness("druid", level, spells=["entangle"]).cast_spell(
            "Hero", "entangle", "Dummy"
        )
        return (
            harness.advance_to_turn("Hero")
            .use_power("Hero", "wild shape: wolf")
            .advance_to_turn("Hero")
        )

    assert create_wild_shape_harness(17)["Hero"].find_effect("concentrating")
    with pytest.raises(RuleViolationError, match="Wild Shape"):
        create_wild_shape_harness(17).cast_spell("Hero", "entangle", "Dummy")
    assert (
        create_wild_shape_harness(18)
        .cast_spell("Hero", "entangle", "Dummy")["Hero"]
        .get_remaining_uses("slot-1")
        == 2
    )


def test_wild_shape_lasts_half_the_level_in_hours_and_is_unlimited_at_twenty():
    assert (
        create_class_harness("druid", 5)
        .use_power("Hero", "wild shape: wolf")
        .get_creature("Hero")
        .effects[0]
        .rounds
        == 2 * 600
    )
    assert (
        not create_class_harness("druid", 20)
        .use_power("Hero", "wild shape: wolf")["Hero"]
        .combat_state.spent_counters
    )


def test_natures_ward_and_sanctuary():
    harness = (
        create_class_harness("druid", 14, foes="wolf")
        .apply_damage("Hero", 20, "poison")
        .make_attack(FOE, "Hero")
    )
    assert (harness.get_damage_taken("Hero"), harness.attacks, harness.rolls[0].dc) == (
        0,
        [],
        8 + 5 + 4,
    )
    assert create_class_harness("druid", 14).make_attack(FOE, "Hero").attacks
    fey_harness = create_class_harness("druid", 10, foes="dryad")
    assert not fey_harness.make_attack(FOE, "Hero", "fey charm", faces=[1])["Hero"].conditions


@pytest.mark.parametrize(("class_id", "name"), [("wizard", "arcane"), ("druid", "natural")])
@pytest.mark.parametrize(
    ("amount_text", "after"),
    [("", [0, 0, 1, 0, 0]), ("2", [1, 1, 0, 0, 0]), ("1st, 1st and 1st", [3, 0, 0, 0, 0])],
)
def test_recovering_slots(class_id, name, amount_text, after):
    harness = create_class_harness(class_id, 5, in_encounter=False).take_rest("Hero", "short")
    harness["Hero"].combat_state.spent_counters = {"slot-1": 4, "slot-2": 3, "slot-3": 2}
    assert (
        harness.use_power("Hero", f"{name} recovery", amount=amount_text).list_remaining_slots(
            "Hero"
        )
        == after
    )
    assert harness.take_rest("Hero", "short")["Hero"].get_remaining_uses(f"{name}-recovery") == 0


@pytest.mark.parametrize(
    ("amount_text", "expected_message"),
    [("", "no spent slot"), ("6", "1 to 5"), ("5 5", "total 6"), ("2", "spent")],
)
def test_recovery_rejects_what_it_cannot_restore(amount_text, expected_message):
    harness = create_class_harness("wizard", 11, in_encounter=False).take_rest("Hero", "short")
    harness["Hero"].spend_counter("slot-6")
    with pytest.raises(CommandError, match=expected_message):
        harness.use_power("Hero", "arcane recovery", amount=amount_text)


def test_recovery_never_exceeds_its_limit_or_the_spent_slots():
    random_generator = random.Random(5)
    for level in range(1, 21):
        harness = create_class_harness("wizard", level, in_encounter=False).take_rest(
            "Hero", "short"
        )
        max_slots = harness.list_remaining_slots("Hero")
        for slot, maximum in enumerate(max_slots, 1):
            harness["Hero"].spend_counter(
                f"slot-{slot}", random_generator.randint(slot == 1, maximum)
            )
        before, after = (
            harness.list_remaining_slots("Hero"),
            harness.use_power("Hero", "arcane recovery").list_remaining_slots("Hero"),
        )
        assert all(
            old_count <= new_count <= maximum
            for old_count, new_count, maximum in zip(before, after, max_slots, strict=True)
        )
        gained = sum(slot * (after[slot - 1] - before[slot - 1]) for slot in range(1, 6))
        assert 1 <= gained <= math.ceil(level / 2)
