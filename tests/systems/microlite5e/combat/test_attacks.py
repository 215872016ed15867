import pytest

from bot.rules.errors import CommandError, RuleViolationError
from tests.support.combat_scenarios import (
    BARD,
    FIGHTER,
    MONK,
    PALADIN,
    WIZARD,
    create_party_harness,
)

ROGUE = "Criminal Wood Elf Rogue, STR +1, DEX +4, CON +2, INT +3, WIS +0, CHA -1, two daggers"
BARBARIAN = "Wood Elf Barbarian, STR +4, DEX +2, CON +3, INT +0, WIS +1, CHA -1, greataxe"
VETERAN = f"{FIGHTER}, level 5, greatsword, archery"  # +7 to hit, 1d12+4, twice


@pytest.mark.parametrize(
    ("build", "weapon", "to_hit", "sides", "damage_bonus"),
    [
        (BARD, "rapier", 3, 8, 1),
        (BARD, "dagger", 5, 6, 3),
        (BARD, "rapier and dagger", 5, 10, 3),
        (BARD, "dagger (thrown)", 5, 6, 3),
        (BARD, "Two daggers (thrown)", 5, 8, 3),
        (PALADIN, "", 6, 8, 4),
        (PALADIN, "ranged", 6, 6, 4),
        (MONK, "unarmed", 6, 12, 4),
        (MONK, "unarmed strike", 6, 8, 4),
    ],
)
def test_example_characters_have_the_printed_attacks(build, weapon, to_hit, sides, damage_bonus):
    harness = create_party_harness(Ada=build).make_attack("Ada", "Dummy", weapon, faces=[10, 2])
    (attack,) = harness.attacks
    assert (attack.roll.total, harness.get_damage_taken("Dummy")) == (10 + to_hit, 2 + damage_bonus)
    assert f"d{sides} " in attack.damage.breakdown


def test_non_monk_unarmed_strike_deals_one_plus_strength():
    assert (
        create_party_harness(Ada=PALADIN)
        .make_attack("Ada", "Dummy", "unarmed", faces=[10])
        .get_damage_taken("Dummy")
        == 5
    )


@pytest.mark.parametrize(("face", "hit"), [(4, True), (3, False)])
def test_meeting_the_ac_hits(face, hit):
    assert (
        create_party_harness(Ada=PALADIN).make_attack("Ada", "Dummy", faces=[face]).attacks[0].hit
        == hit
    )


def test_natural_20_always_hits_and_doubles_only_the_dice():
    harness = create_party_harness("Dummy hp 99 ac 30", Ada=PALADIN).make_attack(
        "Ada", "Dummy", faces=[20, 3, 5]
    )
    assert harness.attacks[0].critical
    assert harness.get_damage_taken("Dummy") == 3 + 5 + 4


def test_natural_1_always_misses():
    assert (
        not create_party_harness("Dummy hp 99 ac 2", Ada=PALADIN)
        .make_attack("Ada", "Dummy", faces=[1])
        .attacks[0]
        .hit
    )


def test_advantage_does_not_stack_and_any_disadvantage_cancels_it():
    harness = (
        create_party_harness(Ada=PALADIN)
        .apply_effect("Dummy", "restrained")
        .apply_effect("Dummy", "blinded")
    )
    assert (
        harness.make_attack("Ada", "Dummy", faces=[2, 9], edge="advantage").attacks[0].roll.natural
        == 9
    )
    harness.advance_to_turn("Ada").apply_effect("Ada", "poisoned")
    assert (
        harness.make_attack("Ada", "Dummy", faces=[2, 9], edge="advantage").attacks[0].roll.natural
        == 2
    )


def test_flurry_is_two_halved_attacks_for_the_bonus_action():
    harness = create_party_harness(Ada=MONK).make_attack(
        "Ada", "Dummy", flurry=True, faces=[10, 7, 10, 12]
    )
    assert harness.get_damage_taken("Dummy") == (7 + 4) // 2 + (12 + 4) // 2
    assert harness.active_names == ["Dummy"]  # No Martial Arts as well.


def test_flurry_with_extra_attack_halves_two_of_three():
    harness = create_party_harness(Ada=VETERAN).make_attack(
        "Ada", "Dummy", flurry=True, faces=[10, 7] * 3
    )
    assert [attack.damage.total for attack in harness.attacks] == [11, 5, 5]


def test_rage_and_critical_damage_apply_before_flurry_halving():
    harness = (
        create_party_harness(Ada=BARBARIAN)
        .use_power("Ada", "rage")
        .make_attack("Ada", "Dummy", faces=[1])
        .advance_to_turn("Ada")
    )
    harness.make_attack("Ada", "Dummy", flurry=True, faces=[20, 1, 2, 3, 5, 1])
    assert harness.get_damage_taken("Dummy") == (1 + 2 + 3 + 5 + 4 + 2) // 2


def test_sneak_attack_applies_after_halving_and_before_resistance():
    harness = create_party_harness("specter hp 99", Ada=ROGUE).apply_effect("Specter", "blinded")
    harness.make_attack("Ada", "Specter", "two daggers", flurry=True, faces=[15, 15, 3, 4, 6, 1, 1])
    assert harness.get_damage_taken("Specter") == ((3 + 4 + 4) // 2 + 6) // 2


def test_split_flurry_uses_each_reachs_die():
    harness = create_party_harness(Ada=BARD)
    harness.make_attack(
        "Ada", "Dummy", "two daggers, two daggers (thrown)", flurry=True, faces=[9, 1, 9, 1]
    )
    melee, thrown = (attack.damage.breakdown for attack in harness.attacks)
    assert "d10" in melee
    assert "d8" in thrown


def test_flurry_requires_a_weapon_and_a_bonus_action():
    with pytest.raises(CommandError, match="weapon attacks"):
        create_party_harness(Ada=WIZARD).make_attack("Ada", "Dummy", "magic", flurry=True)
    harness = (
        create_party_harness(Ada=FIGHTER).apply_damage("Ada", 5).use_power("Ada", "second wind")
    )
    with pytest.raises(RuleViolationError, match="bonus action"):
        harness.make_attack("Ada", "Dummy", flurry=True)


def test_flurry_whose_target_is_defeated_keeps_its_second_attack():
    harness = create_party_harness("Rat hp 1 ac 5, Dummy hp 50 ac 5", Ada=MONK)
    assert harness.make_attack("Ada", "Rat", flurry=True, faces=[10, 7]).option_labels == ["Attack"]
    assert harness.make_attack("Ada", "Dummy", faces=[10, 7]).get_damage_taken("Dummy") == 5
    assert "Ada" not in harness.active_names


def test_extra_attack_distributes_across_targets():
    harness = create_party_harness("2 Dummy hp 50 ac 5", Ada=VETERAN)
    harness.make_attack("Ada", "dummy 1, dummy 2", faces=[10, 1, 10, 2])
    assert (harness.get_damage_taken("Dummy 1"), harness.get_damage_taken("Dummy 2")) == (5, 6)


def test_remaining_attack_is_offered_after_a_kill():
    harness = create_party_harness("Rat hp 1 ac 5, Dummy hp 50 ac 5", Ada=VETERAN)
    assert "Attack" in harness.make_attack("Ada", "Rat", faces=[10]).option_labels
    assert len(harness.make_attack("Ada", "Dummy").attacks) == 1
    with pytest.raises(RuleViolationError, match="used their action"):
        harness.make_attack("Ada", "Dummy")


@pytest.mark.parametrize(
    ("foe", "damage_type", "expected_damage"),
    [("skeleton", "bludgeoning", 14), ("skeleton", "poison", 0), ("specter", "fire", 3)],
)
def test_vulnerability_immunity_and_resistance(foe, damage_type, expected_damage):
    assert (
        create_party_harness(f"{foe} hp 50", Ada=MONK)
        .apply_damage(foe, 7, damage_type)
        .get_damage_taken(foe)
        == expected_damage
    )


def test_damage_with_negative_strength_never_heals():
    harness = (
        create_party_harness(Ada=WIZARD)
        .apply_damage("Dummy", 5)
        .apply_effect("Ada", "Weak", bonuses={"damage": -3})
    )
    assert harness.make_attack("Ada", "Dummy", "unarmed", faces=[15]).attacks[0].damage.total == 0
    assert harness.get_damage_taken("Dummy") == 5


@pytest.mark.parametrize(("faces", "is_grappled"), [([5, 10], True), ([4, 10], False)])
def test_grapple_must_win_its_contest(faces, is_grappled):
    harness = create_party_harness(Ada=FIGHTER).make_attack(
        "Ada", "Dummy", "grapple", faces=faces
    )  # +6 against +0
    assert ("grappled" in harness["Dummy"].conditions) == is_grappled


def test_grapple_ends_on_an_escape_or_when_the_grappler_is_defeated():
    harness = create_party_harness(Ada=FIGHTER, Bo=MONK).make_attack(
        "Ada", "Dummy", "grapple", faces=[20, 1]
    )
    assert harness.use_power("Dummy", "escape", faces=[10, 4])["Dummy"].conditions == {"grappled"}
    assert not harness.use_power("Dummy", "escape", faces=[11, 4])["Dummy"].conditions
    harness.advance_to_turn("Ada").make_attack("Ada", "Dummy", "grapple", faces=[20, 1])
    assert not harness.apply_damage("Ada", 13)["Dummy"].conditions


def test_shove_takes_one_attack_and_the_foe_stands_on_its_turn():
    harness = create_party_harness(Ada=VETERAN).make_attack("Ada", "Dummy", "shove", faces=[20, 1])
    (attack,) = harness.make_attack("Ada", "Dummy", faces=[2, 15, 1]).attacks
    assert attack.roll.natural == 15
    assert not harness.advance_to_turn("Dummy")["Dummy"].conditions


def test_huge_target_cannot_be_grappled():
    with pytest.raises(RuleViolationError, match="too big"):
        create_party_harness("hill giant", Ada=FIGHTER).make_attack("Ada", "hill giant", "grapple")


def test_opportunity_attack_is_one_attack_once_a_round():
    harness = create_party_harness(Ada=VETERAN).advance_to_turn("Dummy")
    assert len(harness.make_attack("Ada", "Dummy", reaction=True).attacks) == 1
    with pytest.raises(RuleViolationError, match="no reaction"):
        harness.make_attack("Ada", "Dummy", reaction=True)
    assert harness.advance_to_turn("Dummy").make_attack("Ada", "Dummy", reaction=True).attacks


def test_monsters_opportunity_attack_is_not_its_multiattack():
    harness = create_party_harness("brown bear", Ada=VETERAN)
    assert len(harness.make_attack("brown bear", "Ada", reaction=True).attacks) == 1
    assert len(harness.make_attack("brown bear", "Ada").attacks) == 2


def test_dodging_and_helping():
    harness = create_party_harness(Ada=PALADIN, Bo=MONK).use_power("Ada", "help", "Bo")
    assert harness.make_attack("Bo", "Dummy", faces=[2, 9]).attacks[0].roll.natural == 9
    assert not harness["Bo"].creature.effects
    harness.advance_to_turn("Ada").use_power("Ada", "dodge")
    assert harness.make_attack("Dummy", "Ada", faces=[19, 2]).attacks[0].roll.natural == 2
    assert not harness.advance_to_turn("Ada")["Ada"].creature.effects


def test_hiding_gives_one_attack_with_advantage_and_a_rogue_does_it_as_a_bonus():
    harness = create_party_harness(Ada=f"{ROGUE}, level 2").use_power("Ada", "hide", faces=[10])
    assert harness.make_attack("Ada", "Dummy", faces=[2, 9]).attacks[0].roll.natural == 9
    assert not harness["Ada"].creature.effects


def test_smite_is_offered_and_doubles_on_a_critical():
    harness = create_party_harness(Ada=f"{PALADIN}, level 2, defence").make_attack(
        "Ada", "Dummy", faces=[20, 1, 1]
    )
    harness.select_option("Divine Smite", faces=[1, 2, 3, 4])
    assert (harness.get_damage_taken("Dummy"), harness["Ada"].get_remaining_slots(1)) == (6 + 10, 1)
    with pytest.raises(RuleViolationError, match="follows a hit"):
        harness.use_power("Ada", "divine smite")


@pytest.mark.parametrize(
    ("targets", "action_name", "expected_message"),
    [
        ("", "", "needs a target"),
        ("Ada", "", "own target"),
        ("Nobody", "", "no character or foe"),
        ("Dummy", "trebuchet", "no weapon"),
        ("Dummy, Bo", "", "1 attack"),
    ],
)
def test_invalid_attack_is_rejected_with_the_reason(targets, action_name, expected_message):
    with pytest.raises(CommandError, match=expected_message):
        create_party_harness(Ada=PALADIN, Bo=MONK).make_attack("Ada", targets, action_name)
