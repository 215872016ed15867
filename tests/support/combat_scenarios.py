"""Provide factories that populate a `CombatHarness`, and the builds and foes that they use."""

from dataclasses import replace
from functools import cache
from typing import Any

from bot.rules.creatures import Character, Foe
from bot.rules.encounter import turns
from bot.systems.microlite5e.character.build import AbilityIncrease, Loadout, WeaponChoice
from bot.systems.microlite5e.model.combat_state import CreatureRecord
from bot.systems.microlite5e.model.profile import CombatProfile, Weapon
from data.mechanics import ABILITIES, SpellGrant
from data.spells import load_spells
from tests.support.combat_harness import CombatHarness
from tests.support.microlite5e_characters import CHARACTER_RULES, DEFAULT_GAME

DUMMY = "Dummy hp 500 ac 10 bonus +5 damage 1d20"  # A test scripts its damage from 1 to 20.
STRONG_DUMMY = "Dummy hp 900 ac 10 bonus +5 damage 1d20+10"  # Deals 20 by default; saves at +0.
TWO_STRONG_DUMMIES = f"2 {STRONG_DUMMY}"

# The example characters of the rules text, whose statistics the rulings derive.
BARD = "Criminal Orc Bard, STR +1, DEX +3, CON +2, INT -1, WIS +0, CHA +4, rapier, two daggers"
PALADIN = "Charlatan Orc Paladin, STR +4, DEX +0, CON +1, INT -1, WIS +2, CHA +3, heavy armour"
MONK = "Sage Tiefling Monk, STR +1, DEX +4, CON +2, INT +0, WIS +3, CHA -1"
WIZARD = "Sage Wood Elf Wizard, STR -1, DEX +2, CON +3, INT +4, WIS +1, CHA +0"
FIGHTER = "Soldier Wood Elf Fighter, STR +4, DEX +2, CON +3, INT +0, WIS +1, CHA -1"

LOW_HIGH = (3, 17)  # Two d20 faces: advantage keeps 17, and a normal roll is 3.
HIGH_LOW = (17, 3)

MENTAL_ABILITY_BY_CLASS = frozendict(
    wizard="INT", cleric="WIS", druid="WIS", monk="WIS", ranger="WIS"
)
WEAPON_KIND_BY_NAME = frozendict(
    Sword="one-handed", Dagger="light", Maul="two-handed", Bow="ranged"
)
ZERO_MODIFIERS = dict.fromkeys(ABILITIES, 0)
CLUB = Weapon("Club", "1d6", "STR", 0, 0, "bludgeoning", frozenset({"melee", "one-handed"}))
BASE_PROFILE = CombatProfile(
    abilities=ZERO_MODIFIERS,
    saves=ZERO_MODIFIERS,
    proficiency=3,
    ac=10,
    max_hp=1000,
    level=5,
    cr=5,
    tags=frozenset({"humanoid", "medium", "no-armour"}),
    weapons=(CLUB,),
)


class FixedProfileRecord(CreatureRecord):
    fixed_profile: Any = BASE_PROFILE

    def get_profile(self, game):
        return self.fixed_profile


class FixedProfileCharacter(Character, FixedProfileRecord):
    pass


class FixedProfileFoe(Foe, FixedProfileRecord):
    pass


def create_party_harness(foes=DUMMY, *, order="strict", modules=(), seed=1, **builds):
    """Return a harness with seeded dice and one character for each `Name=build_text` argument.

    No encounter starts if `foes` is empty.
    """
    harness = CombatHarness(modules=modules, seed=seed)
    for name, build_text in builds.items():
        harness.add_character(name, _parse_character(build_text))
    return harness.start_encounter(foes, order) if foes else harness


def create_class_harness(
    class_id, level, *, race="wood-elf", foes=STRONG_DUMMY, in_encounter=True, **choices
):
    """Return a harness with Hero, of `class_id` and `level`, and Friend, a level 20 wizard.

    Both have STR +3, DEX +2, CON +1, +4 in the class's mental ability, and +0 otherwise. `choices`
    sets Hero's `spells`, `cantrips`, `armour`, `hands`, `feat` and feature selections. An
    unscripted d20 is 10, and any other die is its highest face.
    """
    harness = CombatHarness()
    _add_class_character(harness, "Hero", class_id, level, race, **choices)
    _add_class_character(harness, "Friend", "wizard", 20, "wood-elf")
    return harness.start_encounter(foes) if in_encounter else harness


def create_spell_harness(level=5, **foe_stats):
    """Return a harness with the characters Mage and Pal, and the foes Ash, Bo and Cy.

    All have 1,000 HP, AC 10 and +0 on saves, unless `foe_stats` overrides the foes' profile. Mage
    has every spell, +4 INT, DC 15 and +7 to hit. With `d20=10`, the default, spell attacks hit and
    saves fail; with 2, attacks miss; with 19, saves succeed. Any other die is its highest face.
    """
    harness = CombatHarness(manages_turns=False)
    for name, profile in (("Mage", _create_mage_profile(level)), ("Pal", BASE_PROFILE)):
        character = FixedProfileCharacter(name=name)
        harness.add_character(name, character).fixed_profile = profile
    foe_profile = replace(BASE_PROFILE, **foe_stats) if foe_stats else BASE_PROFILE
    foes = [FixedProfileFoe(name=name, fixed_profile=foe_profile) for name in ("Ash", "Bo", "Cy")]
    turns.reconcile_turns(harness.start_encounter(foes).state)  # Begin Mage's turn.
    return harness


def create_monster_harness(foes):
    """Return a harness with `foes` and the level 1 wizards Mira and Tobin (999 HP, AC 10).

    By default a command's first d20 is 19 and the rest are 1, so an attack hits and its save
    fails. Any other die is its highest face.
    """
    harness = CombatHarness(default_d20=(19, 1), manages_turns=False)
    for name in ("Mira", "Tobin"):
        character = harness.add_character(name, _parse_character("Sage Human Wizard"))
        character.build.overrides = {"hp": 999, "ac": 10}
    return harness.start_encounter(foes, "sides")


@cache
def _parse_character(build_text):
    return CHARACTER_RULES.parse_character(DEFAULT_GAME, build_text)


@cache
def _create_mage_profile(level):
    return replace(
        BASE_PROFILE,
        abilities=ZERO_MODIFIERS | {"INT": 4},
        level=level,
        primary_ability="INT",
        spell_dc=15,
        spell_attack=7,
        spells=tuple(SpellGrant(spell=spell_id) for spell_id in load_spells()),
        slots=dict.fromkeys(range(1, 10), 9),
        can_cast_rituals=True,
    )


def _add_class_character(harness, name, class_id, level, race, **choices):
    character = _parse_character(f"Wood Elf {class_id}, level {level}")
    build = harness.add_character(name, character).build
    build.race_id, build.increases = race, {}
    build.abilities = ZERO_MODIFIERS | {"STR": 3, "DEX": 2, "CON": 1}
    build.abilities[MENTAL_ABILITY_BY_CLASS.get(class_id, "CHA")] = 4
    build.weapons = [
        WeaponChoice(name=weapon_name, kind=kind)
        for weapon_name, kind in WEAPON_KIND_BY_NAME.items()
    ]
    main_hand, off_hand = choices.pop("hands", ("Sword", ""))
    build.loadout = Loadout(main_hand=main_hand, off_hand=off_hand)
    build.shield = off_hand == "shield"
    build.armour = choices.pop("armour", "none")
    build.cantrips = choices.pop("cantrips", [])
    build.spells = build.prepared = choices.pop("spells", [])
    if feat := choices.pop("feat", None):
        build.increases = {4: AbilityIncrease(feats=[feat])}
    build.selections = {"subclass": build.selections.get("subclass", [])} | {
        choice_id.replace("_", "-"): option_ids.split() for choice_id, option_ids in choices.items()
    }
