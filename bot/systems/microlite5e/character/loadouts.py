"""Enumerate the rules' nine loadout styles (F22-F31, F42)."""

from collections.abc import Iterator
from itertools import combinations_with_replacement

from bot.systems.microlite5e.character.build import Build, Loadout, WeaponChoice

SHIELD = "shield"
FOCUS = "focus"
UNARMED_STRIKE_NAME = "Unarmed strike"
DUAL_UNARMED_NAME = "Two unarmed"
CLAW = WeaponChoice(name="Claw", kind="one-handed", damage_type="slashing", count=2)
RESERVED_WEAPON_NAMES = (SHIELD, FOCUS, UNARMED_STRIKE_NAME, DUAL_UNARMED_NAME, CLAW.name)


def list_weapons(build: Build) -> list[WeaponChoice]:
    """Return the weapons of `build`, including racial claws."""
    return [*build.weapons, CLAW] if build.race.claws else build.weapons


def list_held_weapons(build: Build, loadout: Loadout) -> list[WeaponChoice]:
    weapons_by_name = {weapon.name: weapon for weapon in list_weapons(build)}
    return [
        weapons_by_name[name]
        for name in (loadout.main_hand, loadout.off_hand)
        if name in weapons_by_name
    ]


def is_one_handed(weapon: WeaponChoice) -> bool:
    return weapon.kind in ("light", "one-handed")


def _iter_dual_wield_pairs(build: Build) -> Iterator[tuple[WeaponChoice, WeaponChoice]]:
    """Yield every dual-wield pair, with the heavier weapon in the main hand."""
    one_handed_weapons = sorted(
        filter(is_one_handed, list_weapons(build)), key=lambda weapon: weapon.kind == "light"
    )
    for main_weapon, off_hand_weapon in combinations_with_replacement(one_handed_weapons, 2):
        if main_weapon is not off_hand_weapon or main_weapon.count > 1:
            yield main_weapon, off_hand_weapon


def list_loadouts(build: Build) -> list[Loadout]:
    """Return every valid loadout of `build`. For each weapon, the preferred loadout is first."""
    return [
        Loadout(main_hand=main_hand, off_hand=off_hand)
        for main_hand, off_hand in _list_hand_assignments(build)
    ]


def _list_hand_assignments(build: Build) -> list[tuple[str, str]]:
    one_handed_names = [weapon.name for weapon in list_weapons(build) if is_one_handed(weapon)]
    focus = [FOCUS] if build.focus else []
    assignments = [(name, SHIELD) for name in (*one_handed_names, *focus) if build.shield]
    assignments += [
        (main_weapon.name, off_hand_weapon.name)
        for main_weapon, off_hand_weapon in _iter_dual_wield_pairs(build)
    ]
    assignments += [(name, FOCUS) for name in one_handed_names if focus]
    assignments += [
        (name, "") for name in (*(weapon.name for weapon in list_weapons(build)), *focus, "")
    ]
    assignments += [("", SHIELD)] if build.shield else []
    return assignments


def get_best_loadout(build: Build, weapon_name: str = "") -> Loadout:
    """Return the preferred loadout that holds `weapon_name`.

    The default is the first weapon, or unarmed for a martial artist.
    """
    if not weapon_name and build.weapons and not build.character_class.martial_artist:
        weapon_name = build.weapons[0].name
    main_hand, off_hand = next(
        assignment
        for assignment in _list_hand_assignments(build)
        if weapon_name in assignment and (weapon_name or not assignment[0])
    )
    return Loadout(main_hand=main_hand, off_hand=off_hand)


def get_style_name(build: Build, loadout: Loadout) -> str:
    """Return the name that the rules use for the style of `loadout`."""
    weapons = list_held_weapons(build, loadout)
    if len(weapons) == 2:
        return "Dual wield"
    if not weapons:
        if loadout.main_hand == FOCUS:
            return "Shield-and-sorcery" if loadout.off_hand else "Empty hand casting"
        return "Shield only" if loadout.off_hand else "Empty hands"
    if not is_one_handed(weapons[0]):
        return "Ranged" if weapons[0].kind == "ranged" else "Two-hander"
    return {SHIELD: "Sword-and-board", FOCUS: "Spells-and-sword", "": "Einhander"}[loadout.off_hand]


def describe_loadout(loadout: Loadout) -> str:
    """Return the display text of `loadout`, such as "Rapier and dagger"."""
    if loadout.main_hand == loadout.off_hand:
        return (
            f"Two {_to_mid_sentence_case(pluralize_name(loadout.main_hand))}"
            if loadout.main_hand
            else "Empty hands"
        )
    first_item, *other_items = filter(None, (loadout.main_hand, loadout.off_hand))
    return " and ".join(
        [first_item[0].upper() + first_item[1:], *map(_to_mid_sentence_case, other_items)]
    )


def pluralize_name(name: str) -> str:
    return name if name.endswith("s") else f"{name}s"


def _to_mid_sentence_case(name: str) -> str:
    """Return `name` in lower case, unless its capitalization suggests a proper noun."""
    return name.lower() if name[1:].islower() else name
