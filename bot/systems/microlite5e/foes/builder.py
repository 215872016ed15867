"""Implement the Microlite5E monster builder.

`HOUSE_RULES` covers the cases that the published rules leave unspecified.
"""

from collections.abc import Sequence

from bot.rules.errors import CommandError
from bot.rules.stored_model import StoredModel
from bot.rules.text.formatting import format_list
from data.library import SRD_LIBRARY
from data.mechanics import ABILITIES, Ability, DamageStep
from data.microlite5e.model import ApproachName
from data.monsters.model import Monster, MonsterAction

HOUSE_RULES = (
    "The approach's proficiencies are saving throws.",
    "The attack bonus is the table's plus the approach's, with no proficiency.",
    "The save DC is 8 + that bonus.",
    "Damage points are a round's average if everything hits, split evenly among the attacks.",
    "Abilities are +0 unless you set them, and never change attacks, damage or the DC.",
)
_SAVE_GROUPS: tuple[tuple[Ability, ...], ...] = (("CON", "DEX", "WIS"), ("STR", "INT", "CHA"))
_SRD_MEDIAN_HP = {1: 26, 2: 45, 3: 58, 4: 85, 5: 102}
_D6_AVERAGE = 3.5


class MonsterBuildSpec(StoredModel, frozen=True):
    cr: int
    approach: ApproachName
    saves: tuple[Ability, ...]
    skill: str  # The monster's name, without the numeric suffix that an encounter may add.


def create_build_spec(
    name: str, cr: int, approach: ApproachName, saves: Sequence[Ability] = ()
) -> MonsterBuildSpec:
    """Create a `MonsterBuildSpec`, filling any missing `saves` in `_SAVE_GROUPS` order.

    Raises `CommandError` if `cr` is out of range or `saves` exceeds the limit of `approach`.
    """
    tables = SRD_LIBRARY.monster_builder_tables
    if cr not in tables.ratings:
        raise CommandError(
            f"Invalid cr {cr}: the builder covers CR 1 to 30. For a lower CR, name an SRD monster "
            "in /combat."
        )
    saves_per_group = tables.approaches[approach].saves
    selected_saves: list[Ability] = []
    for group in _SAVE_GROUPS:
        requested_saves = [ability for ability in group if ability in saves]
        if len(requested_saves) > saves_per_group:
            raise CommandError(
                f"Too many saves ({format_list(requested_saves)}): the {approach} approach has "
                f"{saves_per_group} of {format_list(group)} as saves."
            )
        selected_saves += list(dict.fromkeys([*requested_saves, *group]))[:saves_per_group]
    return MonsterBuildSpec(cr=cr, approach=approach, saves=tuple(selected_saves), skill=name)


def get_default_attack_count(cr: int) -> int:
    """Return enough attacks that one hit rarely drops a character of level `cr` to 0 HP."""
    return 1 + sum(cr >= threshold for threshold in (2, 8, 20))


def build_monster(build_spec: MonsterBuildSpec, attack_count: int) -> Monster:
    tables = SRD_LIBRARY.monster_builder_tables
    rating, approach = tables.ratings[build_spec.cr], tables.approaches[build_spec.approach]
    bonus, proficiency = rating.bonus + approach.bonus, rating.proficiency
    return Monster(
        cr=build_spec.cr,
        proficiency=proficiency,
        hp=rating.hp,
        ac=rating.ac + approach.ac,
        speeds={"walk": 30, "fly": 30} if approach.flies else {"walk": 30},
        saves={
            ability: proficiency - 2 * (ability not in build_spec.saves) for ability in ABILITIES
        },  # F15
        skills={build_spec.skill: (None, proficiency)},
        dc=8 + bonus,
        actions=(create_basic_attack(bonus, build_damage_formula(rating.damage / attack_count)),),
    )


def create_basic_attack(bonus: int, damage: str) -> MonsterAction:
    """Create an attack that deals bludgeoning damage, so resistances such as Rage apply."""
    damage_step = DamageStep(amount=damage, type="bludgeoning")
    return MonsterAction(
        id="attack", name="Attack", target="enemy", bonus=bonus, damage=(damage_step,)
    )


def build_damage_formula(average: float) -> str:
    """Return a formula for `average`: d6s for about two thirds of it, plus a constant."""
    if average < _D6_AVERAGE:
        return str(max(round(average), 1))
    min_dice_count = max(int(average * 2 / 3 / _D6_AVERAGE), 1)
    dice_count = min(
        (min_dice_count, min_dice_count + 1),
        key=lambda candidate_count: abs((average - candidate_count * _D6_AVERAGE + 0.5) % 1 - 0.5),
    )
    flat_bonus = round(average - dice_count * _D6_AVERAGE)
    return f"{dice_count}d6{flat_bonus:+}" if flat_bonus else f"{dice_count}d6"


def get_hit_point_warning(build_spec: MonsterBuildSpec, hp: int) -> str:
    """Return a warning if `hp` exceeds the SRD median for CR 1 to 5, otherwise an empty string."""
    median = _SRD_MEDIAN_HP.get(build_spec.cr)
    if not median or hp <= median:
        return ""
    return (
        f"It has {hp} HP, where the median SRD monster of CR {build_spec.cr} has {median}. "
        "A low-level party will find the fight long and may not survive it."
    )
