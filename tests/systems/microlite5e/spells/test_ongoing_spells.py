"""Test spells with a duration. Expected values derive from the SRD's records."""

import pytest

from bot.rules.errors import CommandError
from tests.support.combat_scenarios import create_spell_harness


def measure_attack_damage(harness, attacker, target, d20=10):
    """Make one club attack (+0 to hit, 6 damage), and return the damage dealt."""
    damage_before = harness.get_damage_taken(target)
    harness.make_attack(attacker, target, d20=d20, force=True)
    return harness.get_damage_taken(target) - damage_before


@pytest.mark.parametrize(
    ("spell", "slot", "first_damage", "repeat_damage"),
    [
        ("Spiritual Weapon", 6, 3 * 8 + 4, 3 * 8 + 4),
        ("Call Lightning", 5, 5 * 10, 5 * 10),
        ("Heat Metal", 2, 2 * 8, 2 * 8),
        ("Sunbeam", 6, 6 * 8, 6 * 8),
        ("Flame Blade", 2, 0, 3 * 6),
        ("Flame Blade", 5, 0, 4 * 6),
        ("Faithful Hound", 4, 0, 4 * 8),
        ("Spike Growth", 2, 0, 2 * 4),
        ("Wall of Ice", 8, 14 * 6, 7 * 6),
        ("Delayed Blast Fireball", 8, 0, 13 * 6 + 6),
    ],
)
def test_ongoing_spell_is_reused_without_a_slot(spell, slot, first_damage, repeat_damage):
    harness = create_spell_harness()
    harness.cast_spell("Mage", spell, "Ash" if first_damage else "", slot=slot)
    harness.advance_to_turn("Mage")
    harness.use_power("Mage", spell, "Bo")
    assert (harness.get_damage_taken("Ash"), harness.get_damage_taken("Bo")) == (
        first_damage,
        repeat_damage,
    )
    assert harness["Mage"].get_remaining_slots(slot) == 8


@pytest.mark.parametrize(
    ("spell", "slot", "immediate_damage", "turn_start_damage", "turn_end_damage"),
    [
        ("Spirit Guardians", 4, 0, 4 * 8, 0),
        ("Moonbeam", 3, 0, 3 * 10, 0),
        ("Cloudkill", 6, 0, 6 * 8, 0),
        ("Blade Barrier", 6, 0, 6 * 10, 0),
        ("Black Tentacles", 4, 0, 3 * 6, 0),
        ("Phantasmal Killer", 6, 0, 6 * 10, 0),
        ("Weird", 9, 0, 4 * 10, 0),
        ("Flaming Sphere", 3, 0, 0, 3 * 6),
        ("Wall of Fire", 5, 6 * 8, 0, 6 * 8),
        ("Insect Plague", 5, 4 * 10, 0, 4 * 10),
        ("Acid Arrow", 3, 5 * 4, 0, 3 * 4),
    ],
)
def test_damage_applies_on_the_targets_turn(
    spell, slot, immediate_damage, turn_start_damage, turn_end_damage
):
    harness = create_spell_harness()
    harness.cast_spell("Mage", spell, "Ash", slot=slot)
    assert harness.get_damage_taken("Ash") == immediate_damage
    harness.advance_to_turn("Ash")
    assert harness.get_damage_taken("Ash") == immediate_damage + turn_start_damage
    harness.advance_to_turn("Bo")
    assert harness.get_damage_taken("Ash") == immediate_damage + turn_start_damage + turn_end_damage


def test_zone_is_entered_left_and_ended():
    harness = create_spell_harness()
    harness.cast_spell("Mage", "Spirit Guardians")
    harness.use_power("Mage", "Spirit Guardians", "Ash, Bo")
    harness.use_power("Ash", "Leave Spirit Guardians")
    harness.advance_to_turn("Mage")
    assert (harness.get_damage_taken("Ash"), harness.get_damage_taken("Bo")) == (24, 48)
    harness.cast_spell("Mage", "Bless")
    harness.advance_to_turn("Mage")
    assert harness.get_damage_taken("Bo") == 48


@pytest.mark.parametrize(
    ("spell", "slot", "pool", "condition"),
    [
        ("Sleep", 1, 5 * 8, "unconscious"),
        ("Sleep", 3, 9 * 8, "unconscious"),
        ("Color Spray", 2, 8 * 10, "blinded"),
    ],
)
def test_hit_point_pool_affects_lowest_hp_first_and_deals_no_damage(spell, slot, pool, condition):
    harness = create_spell_harness()
    harness.set_hit_points(Ash=pool - 9, Bo=10, Cy=pool - 10)
    harness.cast_spell("Mage", spell, "Ash, Bo, Cy", slot=slot)
    assert [condition in harness[name].conditions for name in ("Ash", "Bo", "Cy")] == [0, 1, 1]
    assert harness["Bo"].hp == 10


@pytest.mark.parametrize(
    ("spell", "ability", "condition", "repeats_save"),
    [
        ("Hold Person", "WIS", "paralyzed", True),
        ("Hold Monster", "WIS", "paralyzed", True),
        ("Blindness/Deafness", "CON", "blinded", True),
        ("Blindness/Deafness: Deafness", "CON", "deafened", True),
        ("Hideous Laughter", "WIS", "incapacitated", True),
        ("Sunburst", "CON", "blinded", True),
        ("Entangle", "STR", "restrained", False),
        ("Fear", "WIS", "frightened", False),
        ("Charm Person", "WIS", "charmed", False),
        ("Hypnotic Pattern", "WIS", "incapacitated", False),
        ("Banishment", "CHA", "incapacitated", False),
    ],
)
def test_failed_save_applies_a_condition(spell, ability, condition, repeats_save):
    harness = create_spell_harness()
    assert ability in harness.cast_spell("Mage", spell, "Ash", d20=15).rendered_text
    assert condition not in harness["Ash"].conditions
    harness = create_spell_harness()
    harness.cast_spell("Mage", spell, "Ash", d20=14)
    assert condition in harness["Ash"].conditions
    harness.advance_to_turn("Bo", d20=15)
    assert (condition not in harness["Ash"].conditions) == repeats_save


def test_web_restrains_a_creature_that_starts_its_turn_in_it():
    harness = create_spell_harness()
    harness.cast_spell("Mage", "Web", "Ash")
    assert "DEX" in harness.advance_to_turn("Ash").rendered_text
    assert "restrained" in harness["Ash"].conditions
    harness.use_power("Ash", "Escape", d20=15)
    assert "restrained" not in harness["Ash"].conditions


@pytest.mark.parametrize("spell", ["Sleep", "Hypnotic Pattern", "Dominate Person"])
def test_damage_ends_the_effect(spell):
    harness = create_spell_harness(max_hp=40)
    harness.cast_spell("Mage", spell, "Ash")
    assert harness["Ash"].creature.effects
    measure_attack_damage(harness, "Pal", "Ash", d20=19)
    assert not harness["Ash"].conditions - {"prone"}


def test_three_failures_turn_flesh_to_stone():
    harness = create_spell_harness()
    harness.cast_spell("Mage", "Flesh to Stone", "Ash")
    for d20 in (2, 19, 2, 19, 2):
        assert "petrified" not in harness["Ash"].conditions
        harness.advance_to_turn("Bo", d20=d20)
    assert "petrified" in harness["Ash"].conditions


@pytest.mark.parametrize(("hp", "stunned", "dead"), [(151, 0, 0), (150, 1, 0), (100, 1, 1)])
def test_power_words_count_hit_points(hp, stunned, dead):
    harness = create_spell_harness(max_hp=hp)
    harness.cast_spell("Mage", "Power Word Stun", "Ash")
    harness.advance_to_turn("Mage")
    harness.cast_spell("Mage", "Power Word Kill", "Bo")
    assert ("stunned" in harness["Ash"].conditions, harness["Bo"].combat_state.dead) == (
        stunned,
        dead,
    )


@pytest.mark.parametrize(
    ("spell", "ac"),
    [
        ("Mage Armor", 13),
        ("Shield of Faith", 12),
        ("Barkskin", 16),
        ("Haste", 12),
        ("Warding Bond", 11),
        ("Slow", 8),
    ],
)
def test_armour_class(spell, ac):
    harness = create_spell_harness()
    harness.cast_spell("Mage", spell, "Pal")
    assert (
        measure_attack_damage(harness, "Ash", "Pal", ac - 1),
        bool(measure_attack_damage(harness, "Bo", "Pal", ac)),
    ) == (0, True)


@pytest.mark.parametrize(
    ("spell", "target", "slot", "min_hit_face", "first_damage", "second_damage"),
    [
        ("Bless", "Mage", 1, 6, 6, 6),
        ("Hunter's Mark", "Ash", 1, 10, 6 + 6, 6 + 6),
        ("Divine Favor", "", 1, 10, 6 + 4, 6 + 4),
        ("Branding Smite", "", 3, 10, 6 + 3 * 6, 6),
        ("Magic Weapon", "Mage", 3, 9, 7, 7),
        ("Magic Weapon", "Mage", 4, 8, 8, 8),
        ("Magic Weapon", "Mage", 9, 7, 9, 9),
        ("Enlarge/Reduce", "Mage", 2, 10, 6 + 4, 6 + 4),
        ("Enlarge/Reduce: Reduce", "Mage", 2, 10, 6 - 4, 6 - 4),
        ("Shillelagh", "", None, 6, 8 + 4, 8 + 4),
        ("Bestow Curse", "Ash", 3, 10, 6 + 8, 6 + 8),
    ],
)
def test_buff_changes_weapon_attacks(
    spell, target, slot, min_hit_face, first_damage, second_damage
):
    harness = create_spell_harness()
    harness.cast_spell("Mage", spell, target, slot=slot)
    hits = [
        measure_attack_damage(harness, "Mage", "Ash", d20)
        for d20 in (min_hit_face - 1, min_hit_face, min_hit_face)
    ]
    assert hits == [0, first_damage, second_damage]


def test_hunters_mark_helps_only_the_hunter_and_moves_for_free():
    harness = create_spell_harness()
    harness.cast_spell("Mage", "Hunter's Mark", "Ash")
    assert measure_attack_damage(harness, "Pal", "Ash") == 6
    harness.advance_to_turn("Mage")
    harness.set_hit_points(Ash=0)
    harness.use_power("Mage", "Hunter's Mark", "Bo")
    assert measure_attack_damage(harness, "Mage", "Bo") == 12


def test_bane_subtracts_a_d4():
    harness = create_spell_harness()
    harness.cast_spell("Mage", "Bane", "Ash")
    assert [measure_attack_damage(harness, "Ash", "Pal", d20) for d20 in (13, 14)] == [0, 6]


def test_shield_negates_the_hit_and_magic_missile():
    harness = create_spell_harness()
    harness.advance_to_turn("Ash")
    measure_attack_damage(harness, "Ash", "Mage", 14)
    harness.cast_spell("Mage", "Shield")
    assert (harness.get_damage_taken("Mage"), harness["Mage"].ac) == (0, 15)
    harness.cast_spell("Bo", "Magic Missile", "Mage", force=True)
    assert harness.get_damage_taken("Mage") == 0
    harness.advance_to_turn("Mage")
    assert harness["Mage"].ac == 10


def test_hellish_rebuke_damages_the_attacker():
    harness = create_spell_harness()
    harness.advance_to_turn("Ash")
    measure_attack_damage(harness, "Ash", "Mage")
    harness.cast_spell("Mage", "Hellish Rebuke", slot=2)
    assert harness.get_damage_taken("Ash") == 3 * 10


@pytest.mark.parametrize(("option", "fireball"), [("Warm", 48), ("Chill", 24)])
def test_fire_shield_burns_attackers_and_resists_the_other_element(option, fireball):
    harness = create_spell_harness()
    harness.cast_spell("Mage", f"Fire Shield: {option}")
    measure_attack_damage(harness, "Ash", "Mage")
    harness.cast_spell("Bo", "Fireball", "Mage", d20=2, force=True)
    assert (harness.get_damage_taken("Ash"), harness.get_damage_taken("Mage")) == (
        2 * 8,
        6 + fireball,
    )


def test_vampiric_touch_heals_half():
    harness = create_spell_harness()
    harness.set_hit_points(Mage=100)
    harness.cast_spell("Mage", "Vampiric Touch", "Ash")
    assert harness["Mage"].hp == 109


def test_warding_bond_halves_and_shares():
    harness = create_spell_harness()
    harness.cast_spell("Mage", "Warding Bond", "Pal")
    assert (measure_attack_damage(harness, "Ash", "Pal", 15), harness.get_damage_taken("Mage")) == (
        3,
        3,
    )


def test_death_ward_saves_once():
    harness = create_spell_harness()
    harness.cast_spell("Mage", "Death Ward", "Pal")
    harness.set_hit_points(Pal=2)
    for hp in (1, 0):
        measure_attack_damage(harness, "Ash", "Pal")
        assert harness["Pal"].hp == hp


def test_mirror_images_take_three_hits():
    harness = create_spell_harness()
    harness.cast_spell("Mage", "Mirror Image")
    assert [measure_attack_damage(harness, "Ash", "Mage", 11) for _ in range(4)] == [0, 0, 0, 6]


def test_haste_gives_one_more_attack_a_turn_and_then_takes_a_turn():
    harness = create_spell_harness()
    harness.cast_spell("Mage", "Haste", "Pal")
    for expected_damage in (6, 12):
        harness.advance_to_turn("Pal")
        harness.use_power("Pal", "Hasted Attack", "Ash")
        assert harness.get_damage_taken("Ash") == expected_damage
        with pytest.raises(CommandError):
            harness.use_power("Pal", "Hasted Attack", "Ash")
    harness.advance_to_turn("Mage")
    harness.cast_spell("Mage", "Bless")
    assert harness["Pal"].get_modifiers("no-actions")
    harness.advance_to_turn("Ash")
    assert not harness["Pal"].creature.effects


def test_heroism_renews_temporary_hit_points():
    harness = create_spell_harness()
    harness.cast_spell("Mage", "Heroism", "Pal")
    harness.advance_to_turn("Pal")
    assert harness["Pal"].combat_state.temporary_hp == 4


def test_chill_touch_stops_healing_until_the_casters_next_turn():
    harness = create_spell_harness()
    harness.cast_spell("Mage", "Chill Touch", "Pal")
    harness.cast_spell("Ash", "Heal", "Pal", force=True)
    assert harness.get_damage_taken("Pal") == 16
    harness.advance_to_turn("Mage")
    harness.cast_spell("Mage", "Heal", "Pal")
    assert harness.get_damage_taken("Pal") == 0


def test_dispel_magic_needs_a_check_only_above_its_slot():
    harness = create_spell_harness()
    harness.cast_spell("Mage", "Mage Armor", "Pal", slot=5)
    for d20, ac in ((10, 13), (11, 10)):  # +4 against DC 15
        harness.advance_to_turn("Mage")
        harness.cast_spell("Mage", "Dispel Magic", "Pal", d20=d20)
        assert harness["Pal"].ac == ac


@pytest.mark.parametrize(
    ("slot", "rounds", "concentrates"), [(4, 100, True), (5, 4800, False), (9, None, False)]
)
def test_higher_slot_can_lengthen_a_spell(slot, rounds, concentrates):
    harness = create_spell_harness()
    harness.cast_spell("Mage", "Bestow Curse", "Ash", slot=slot)
    assert harness["Ash"].creature.effects[0].rounds == rounds
    assert bool(harness["Mage"].find_effect("concentrating")) == concentrates


def test_narrative_spell_shows_its_summary_and_expires():
    harness = create_spell_harness()
    assert "10 lb" in harness.cast_spell("Mage", "Mage Hand").rendered_text
    for _ in range(10):
        assert harness["Mage"].find_effect("mage-hand")
        harness.advance_to_turn("Mage")
    assert not harness["Mage"].find_effect("mage-hand")
