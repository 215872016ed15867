import pytest

from tests.support.combat_harness import FOE
from tests.support.combat_scenarios import create_monster_harness


@pytest.mark.parametrize(
    ("name", "damage_type", "expected_damage"),
    [
        ("skeleton", "bludgeoning", 10),
        ("skeleton", "poison", 0),
        ("dretch", "fire", 2),
        ("adult red dragon", "fire", 0),
        ("ogre", "fire", 5),
    ],
)
def test_defences(name, damage_type, expected_damage):
    harness = create_monster_harness(name)
    harness.apply_damage(FOE, 5, damage_type)
    assert harness.get_damage_taken(FOE) == expected_damage


@pytest.mark.parametrize(
    ("attacker", "weapon", "target", "expected_damage"),
    [
        ("ogre", "greatclub", "werewolf", 0),
        ("ogre", "greatclub", "wight", 10),
        ("stone golem", "slam", "werewolf", 24 + 6),  # Magic Weapons
    ],
)
def test_nonmagical_weapon_defences_do_not_apply_to_magic_weapons(
    attacker, weapon, target, expected_damage
):
    harness = create_monster_harness(f"{attacker}, {target}")
    harness.make_attack(FOE, target, weapon)
    assert harness.get_damage_taken(target) == expected_damage


def test_fire_heals_an_iron_golem():
    harness = create_monster_harness("iron golem")
    harness.apply_damage(FOE, 20, "force")
    harness.apply_damage(FOE, 15, "fire")
    assert harness.get_damage_taken("Iron") == 5


@pytest.mark.parametrize(
    ("damage_type", "d20", "hp"), [("cold", 7, 1), ("cold", 6, 0), ("radiant", 20, 0)]
)
def test_undead_fortitude(damage_type, d20, hp):
    harness = create_monster_harness("zombie hp 5")
    harness.apply_damage(FOE, 5, damage_type, d20=d20)  # CON +3 against DC 10
    assert harness["Zombie"].hp == hp


@pytest.mark.parametrize(("damage_amounts", "hp"), [((7, 7), 1), ((7, 8), 0), ((7, 7, 1), 0)])
def test_boar_is_relentless_once(damage_amounts, hp):
    harness = create_monster_harness("boar")
    for amount in damage_amounts:
        harness.apply_damage(FOE, amount)
    assert harness["Boar"].hp == hp


def test_fire_stops_a_troll_regenerating_for_one_turn():
    harness = create_monster_harness("troll")
    harness.apply_damage(FOE, 30, "fire")
    for expected_damage in (30, 20, 10):
        harness.run_turn_start_hooks(FOE)
        assert harness.get_damage_taken("Troll") == expected_damage


def test_troll_regenerates_from_zero_hp_unless_damaged_by_acid():
    harness = create_monster_harness("troll")
    harness.apply_damage(FOE, 84, "slashing")
    harness.run_turn_start_hooks(FOE)
    assert harness["Troll"].hp == 10
    harness.apply_damage(FOE, 10, "slashing")
    harness.apply_damage(FOE, 1, "acid")
    harness.run_turn_start_hooks(FOE)
    assert harness["Troll"].hp == 0


def test_legendary_resistance_passes_three_saves():
    harness = create_monster_harness("adult blue dragon, hell hound")
    for expected_damage in (18, 36, 54, 90):
        harness.make_attack("Hell", "Adult", "fire breath", d20=1)
        harness.run_turn_start_hooks("Hell")
        assert harness.get_damage_taken("Adult") == expected_damage


@pytest.mark.parametrize(
    ("action_name", "action_type", "expected_damage"),
    [("cone of cold", "cast", 32), ("cold breath", "use", 32)],
)
def test_magic_resistance_helps_against_a_spell_but_not_a_breath(
    action_name, action_type, expected_damage
):
    harness = create_monster_harness("satyr hp 99, mage, winter wolf")
    actor = "Mage" if action_type == "cast" else "Winter"
    harness.perform_action(actor, action_type, action_name, "Satyr", d20=(1, 20))
    assert harness.get_damage_taken("Satyr") == expected_damage  # Half of 8d8, and all of 4d8.


def test_pack_tactics_and_martial_advantage_need_an_ally_beside_the_target():
    harness = create_monster_harness("kobold, hobgoblin")
    harness.make_attack(FOE, "Mira", "dagger", d20=(2, 18))
    assert harness.attacks[0].roll.natural == 2
    harness.make_attack("Hobgoblin", "Mira", "longsword")
    assert harness.get_damage_taken("Mira") == 8 + 1 + 12
    harness.make_attack(FOE, "Mira", "dagger", d20=(2, 18))
    assert harness.attacks[0].roll.natural == 18


def test_azer_damages_melee_attackers():
    harness = create_monster_harness("ogre, azer")
    harness.make_attack(FOE, "Azer", "javelin (thrown)")
    assert harness.get_damage_taken("Ogre") == 0
    harness.make_attack(FOE, "Azer", "javelin")
    assert harness.get_damage_taken("Ogre") == 10


def test_knight_parries_a_narrow_hit_once():
    harness = create_monster_harness("ogre, knight")
    for hit in (False, True):
        harness.make_attack(FOE, "Knight", "greatclub", d20=13)  # 19 against AC 18
        assert harness.attacks[0].hit == hit


def test_enlarged_duergar_doubles_its_dice():
    harness = create_monster_harness("duergar")
    harness.use_power(FOE, "enlarge")
    harness.make_attack(FOE, "Mira", "war pick")
    assert harness.get_damage_taken("Mira") == 16 + 2


@pytest.mark.parametrize(("option_suffix", "critical"), [("", False), (": surprised", True)])
def test_assassinate_has_advantage_and_is_critical_on_the_surprised(option_suffix, critical):
    harness = create_monster_harness("assassin")
    harness.use_power(FOE, f"assassinate{option_suffix}")
    harness.make_attack(FOE, "Mira", "shortsword", d20=(2, 12))
    attack = harness.attacks[0]
    assert (attack.roll.natural, attack.hit, attack.critical) == (12, True, critical)
    harness.make_attack(FOE, "Mira", "shortsword", d20=2)
    assert not harness.attacks[0].hit
