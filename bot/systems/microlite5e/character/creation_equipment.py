"""Prompt for a new character's starting equipment (F12, E1, E2)."""

from functools import lru_cache

from bot.rules.errors import CommandError
from bot.rules.game import Game
from bot.rules.questionnaire import Question, Questionnaire, QuestionOption
from bot.rules.text.normalization import normalize_name
from bot.systems.microlite5e.character import derived_stats, equipment_parser, loadouts
from bot.systems.microlite5e.character.abilities import calculate_modifiers
from bot.systems.microlite5e.character.build import Build, WeaponChoice
from data.library import SRD_LIBRARY, ContentLibrary
from data.microlite5e.model import ARMOUR_KINDS, ArmourKind


def prompt_equipment(game: Game, build: Build, questionnaire: Questionnaire) -> None:
    _prompt_weapons(build, questionnaire)
    if build.character_class.gear.shield:
        _prompt_shield(build, questionnaire)
    if build.character_class.gear.focus:
        build.focus = build.character_class.gear.focus
    build.loadout = loadouts.get_best_loadout(build)
    prompt_armour(game, build, questionnaire)
    if build.focus:
        options = [QuestionOption(name, name) for name in game.content.name_suggestions.focuses]
        hint = "What you cast your spells with. Any will do."
        question = Question(
            "focus", "Focus", hint, options, default=[build.focus], allows_free_text=True
        )
        build.focus = questionnaire.select_value(question)
    options = [
        QuestionOption(pack_id, pack.name, ", ".join(pack.contents))
        for pack_id, pack in game.content.equipment_packs.items()
    ]
    hint = "Your adventuring supplies."
    build.pack = questionnaire.select_value(
        Question("pack", "Pack", hint, options, default=[build.kit.pack])
    )


def get_default_weapon_ids(build: Build) -> tuple[str, ...]:
    return build.kit.weapons_by_ability.get(build.primary, build.kit.weapons)


def _list_weapon_options(build: Build) -> list[QuestionOption]:
    owned_names = {weapon.name for weapon in build.weapons}
    weapon_ids = dict.fromkeys((*get_default_weapon_ids(build), *SRD_LIBRARY.gear.weapons))
    options_by_id = _get_weapon_options_by_id(build.class_id)
    return [
        options_by_id[weapon_id]
        for weapon_id in weapon_ids
        if weapon_id in options_by_id and options_by_id[weapon_id].label not in owned_names
    ]


@lru_cache(maxsize=32)
def _get_weapon_options_by_id(class_id: str) -> dict[str, QuestionOption]:
    damage_dice = SRD_LIBRARY.classes[class_id].damage
    return {
        weapon_id: QuestionOption(
            weapon_id, weapon.name, f"{weapon.kind.capitalize()}: {damage_dice[weapon.kind]}"
        )
        for weapon_id, weapon in SRD_LIBRARY.gear.weapons.items()
        if weapon.menu
    }


def _prompt_weapons(build: Build, questionnaire: Questionnaire) -> None:
    pick_count = build.character_class.gear.weapons
    hint = (
        "Light ones may use DEX, and can be thrown. A pair deals two-handed damage. "
        f"Or type your own: {equipment_parser.WEAPON_EXAMPLE}."
    )
    question = Question(
        "weapons",
        "Weapons",
        hint,
        _list_weapon_options(build),
        pick_count,
        get_default_weapon_ids(build),
        True,
    )
    for answer in questionnaire.select_values(question):
        _add_weapon(build, answer)


def _add_weapon(build: Build, answer: str) -> None:
    """Add the weapon that `answer` names to `build`. The default category is one-handed."""
    try:
        weapon = equipment_parser.parse_weapon(answer) or equipment_parser.parse_weapon(
            f"{answer} (one-handed)"
        )
    except CommandError:  # The name is too long.
        weapon = None
    if weapon and normalize_name(weapon.name) not in map(
        normalize_name, (*loadouts.RESERVED_WEAPON_NAMES, *_list_weapon_names(build.weapons))
    ):
        weapon.magic_bonus, weapon.count = 0, weapon.count if weapon.kind == "light" else 1
        build.weapons.append(weapon)


def _list_weapon_names(weapons: list[WeaponChoice]) -> list[str]:
    return [weapon.name for weapon in weapons]


def _prompt_shield(build: Build, questionnaire: Questionnaire) -> None:
    shield_option = QuestionOption(
        loadouts.SHIELD, "Shield", f"+{SRD_LIBRARY.rule_tables.shield} AC while you hold it"
    )
    hint = "Keep your shield, or swap it for one more weapon."
    answer = questionnaire.select_value(
        Question(
            "shield",
            "Shield",
            hint,
            [shield_option, *_list_weapon_options(build)],
            1,
            [shield_option.value],
        )
    )
    build.shield = answer == loadouts.SHIELD
    if not build.shield:
        _add_weapon(build, answer)


def find_armour_violation(content: ContentLibrary, build: Build, armour: ArmourKind) -> str | None:
    """Return the reason that `build` cannot wear `armour`, or None (F11, F34)."""
    feature_proficiencies = (
        feature.armour for feature in build.list_features(content) if feature.armour
    )
    heaviest_allowed = max(
        (build.character_class.armour, *feature_proficiencies), key=ARMOUR_KINDS.index
    )
    if ARMOUR_KINDS.index(armour) > ARMOUR_KINDS.index(heaviest_allowed):
        limit_text = (
            "no armour" if heaviest_allowed == "none" else f"{heaviest_allowed} armour at most"
        )
        return (
            f"a {build.character_class.name} can't wear {armour} armour: "
            f"the class wears {limit_text}"
        )
    required_strength = content.rule_tables.armour[armour].min_strength
    strength = calculate_modifiers(content, build)["STR"]
    if required_strength is not None and strength < required_strength:
        return f"{armour} armour needs STR {required_strength:+} or more, not {strength:+}"
    return None


def list_wearable_armour(content: ContentLibrary, build: Build) -> list[ArmourKind]:
    return [armour for armour in ARMOUR_KINDS if not find_armour_violation(content, build, armour)]


def prompt_armour(game: Game, build: Build, questionnaire: Questionnaire) -> None:
    profile = derived_stats.get_profile(game, build)
    ac_by_armour = {
        armour_kind: derived_stats.calculate_armour_class(
            build, profile, armour_kind, build.loadout
        )
        for armour_kind in list_wearable_armour(game.content, build)
    }
    options = [
        QuestionOption(
            armour_kind,
            "No armour" if armour_kind == "none" else f"{armour_kind.capitalize()} armour",
            f"AC {ac_by_armour[armour_kind]}"
            + ", disadvantage on stealth"
            * game.content.rule_tables.armour[armour_kind].has_stealth_disadvantage,
        )
        for armour_kind in ac_by_armour
    ]
    default_armour = max(build.character_class.gear.armour, key=ac_by_armour.__getitem__)
    question = Question(
        "armour", "Armour", "Any that your class can wear.", options, default=[default_armour]
    )
    answer = questionnaire.select_value(question)
    build.armour = next(armour_kind for armour_kind in ac_by_armour if armour_kind == answer)
