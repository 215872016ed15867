"""Test every class at levels 1 to 20 against tables transcribed from the rules and SRD."""

import pytest

from bot.rules.dice import SeededDice
from bot.rules.errors import CommandError
from bot.rules.questionnaire import Questionnaire
from bot.systems.microlite5e.character import validation
from bot.systems.microlite5e.settings import SETTINGS
from data.microlite5e import load_classes, load_races
from tests.support.microlite5e_characters import (
    CHARACTER_RULES,
    DEFAULT_GAME,
    advance_level,
    create_game,
    render_sheet_page,
)

HIT_POINTS = {
    "barbarian": (12, 7),
    **dict.fromkeys(("fighter", "paladin", "ranger"), (10, 6)),
    **dict.fromkeys(("bard", "cleric", "druid", "monk", "rogue", "warlock"), (8, 5)),
    **dict.fromkeys(("sorcerer", "wizard"), (6, 4)),
}
SAVES = {
    "barbarian": "STR CON", "bard": "DEX CHA", "cleric": "WIS CHA", "druid": "INT WIS",
    "fighter": "STR CON", "monk": "STR DEX", "paladin": "WIS CHA", "ranger": "STR DEX",
    "rogue": "DEX INT", "sorcerer": "CON CHA", "warlock": "WIS CHA", "wizard": "INT WIS",
}  # fmt: skip
FULL_CASTER_SLOTS = [
    "2", "3", "42", "43", "432", "433", "4331", "4332", "43331", "43332", "433321", "433321",
    "4333211", "4333211", "43332111", "43332111", "433321111", "433331111", "433332111",
    "433332211",
]  # fmt: skip


def get_expected_slots(class_id, level):
    if class_id == "warlock":
        return {min((level + 1) // 2, 5): 1 + (level >= 2) + (level >= 11) + (level >= 17)}
    if class_id in ("paladin", "ranger"):
        row = FULL_CASTER_SLOTS[(level + 1) // 2 - 1] if level > 1 else ""
    else:
        row = (
            ""
            if class_id in ("barbarian", "fighter", "monk", "rogue")
            else FULL_CASTER_SLOTS[level - 1]
        )
    return {slot_level: int(count) for slot_level, count in enumerate(row, 1)}


def count_reached_thresholds(level, *thresholds):
    return sum(level >= threshold for threshold in thresholds)


def get_expected_uses(class_id, level, charisma_modifier):
    return {
        "barbarian": {
            "Rage": 9999 if level == 20 else 2 + count_reached_thresholds(level, 3, 6, 12, 17)
        },
        "bard": {"Bardic Inspiration": charisma_modifier},
        "cleric": {"Channel Divinity": count_reached_thresholds(level, 2, 6, 18)},
        "druid": {"Wild Shape": 9999 if level == 20 else 2 * count_reached_thresholds(level, 2)},
        "fighter": {
            "Second Wind": 1,
            "Action Surge": count_reached_thresholds(level, 2, 17),
            "Indomitable": count_reached_thresholds(level, 9, 13, 17),
        },
        "monk": {"Ki": level * count_reached_thresholds(level, 2)},
        "paladin": {
            "Divine Sense": 1 + charisma_modifier,
            "Lay on Hands": 5 * level,
            "Channel Divinity": count_reached_thresholds(level, 3),
        },
        "ranger": {},
        "rogue": {"Stroke of Luck": count_reached_thresholds(level, 20)},
        "sorcerer": {"Sorcery Points": level * count_reached_thresholds(level, 2)},
        "warlock": {"Dark One's Own Luck": count_reached_thresholds(level, 6)},
        "wizard": {"Arcane Recovery": 1},
    }[class_id]


@pytest.mark.parametrize("name", HIT_POINTS)
def test_a_class_levels_from_1_to_20(name):
    character = CHARACTER_RULES.parse_character(DEFAULT_GAME, f"orc {name}")
    first_level_hp, hp_per_level = HIT_POINTS[name]
    for level in range(1, 21):
        profile = character.get_profile(DEFAULT_GAME)
        con, draconic_hp_bonus = profile.abilities["CON"], level * (name == "sorcerer")
        assert (
            profile.max_hp
            == first_level_hp + (level - 1) * hp_per_level + level * con + draconic_hp_bonus
        )
        assert profile.proficiency == 2 + count_reached_thresholds(level, 5, 9, 13, 17)
        assert profile.slots == get_expected_slots(name, level)
        counters = {
            counter.name: profile.get_max_uses(key) for key, counter in profile.counters.items()
        }
        for counter_name, expected_uses in get_expected_uses(
            name, level, profile.abilities["CHA"]
        ).items():
            assert counters.get(counter_name, 0) == expected_uses, (counter_name, level)
        extra_increase_levels = {"fighter": (6, 14), "rogue": (10,), "barbarian": (20,) * 4}.get(
            name, ()
        )
        assert sum(profile.abilities.values()) == 9 + count_reached_thresholds(
            level, 4, 8, 12, 16, 19, *extra_increase_levels
        )
        assert not validation.list_violations(DEFAULT_GAME, character.build)
        if level < 20:
            advance_level(character)
    with pytest.raises(CommandError, match="highest"):
        advance_level(character)


@pytest.mark.parametrize("name", load_classes())
def test_a_class_builds_with_every_race(name):
    assert len(load_races()) == 19
    for race in load_races().values():
        character = CHARACTER_RULES.parse_character(DEFAULT_GAME, f"{race.name} {name}")
        profile = character.get_profile(DEFAULT_GAME)
        bonus = (race.name == "Dwarf") + (name == "sorcerer")
        assert profile.max_hp == HIT_POINTS[name][0] + profile.abilities["CON"] + bonus
        for ability, value in profile.abilities.items():
            assert profile.saves[ability] == value + 2 * (ability in SAVES[name])
        assert f"{race.name} +" in render_sheet_page(character)
        assert not CHARACTER_RULES.list_rule_violations(DEFAULT_GAME, character)


def test_ability_track_and_non_proficient_saves_match_the_rules():
    bard = CHARACTER_RULES.parse_character(DEFAULT_GAME, "orc bard, STR +1, CON +2, INT -1, WIS +0")
    abilities_by_level = {}
    for level in range(2, 21):
        advance_level(bard, increase_4=["INT"], increase_16=["INT"])
        profile = bard.get_profile(DEFAULT_GAME)
        abilities_by_level[level] = [
            profile.abilities[ability] for ability in ("CHA", "DEX", "INT")
        ]
    assert [abilities_by_level[level] for level in (3, 4, 8, 12, 16, 19)] == [
        [4, 3, -1], [4, 3, 0], [5, 3, 0], [5, 4, 0], [5, 4, 1], [5, 5, 1],
    ]  # fmt: skip
    assert (profile.saves["STR"], profile.saves["DEX"]) == (1 + 6 - 2, 5 + 6)


def test_increase_for_a_capped_ability_offers_the_other_abilities():
    fighter = CHARACTER_RULES.parse_character(DEFAULT_GAME, "level 5 human fighter")
    advance_level(fighter, increase_6=["STR"])
    advance_level(fighter)
    (question,) = advance_level(fighter, increase_8=["WIS"]).asked_questions
    assert {option.value for option in question.options} == {"DEX", "CON", "INT", "WIS", "CHA"}
    assert fighter.get_profile(DEFAULT_GAME).abilities["STR"] == 5


def test_primal_champion_exceeds_the_ability_cap():
    abilities = (
        CHARACTER_RULES.parse_character(DEFAULT_GAME, "level 20 barbarian")
        .get_profile(DEFAULT_GAME)
        .abilities
    )
    assert (abilities["STR"], abilities["CON"]) == (7, 7)


@pytest.mark.parametrize(
    ("build", "expected_questions"),
    [
        ("level 1 fighter", []),
        ("level 2 fighter", [("choice-subclass", 1)]),
        ("level 7 monk", []),
        ("level 4 wizard", [("spells-3", 2), ("prepared", 1)]),
        ("level 3 sorcerer", [("increase-4", 1), ("cantrips", 1), ("spells-2", 1)]),
        ("level 1 warlock", [("choice-invocations", 2), ("spells-1", 1)]),
        ("level 9 bard", [("choice-expertise", 1), ("choice-magical-secrets", 2), ("cantrips", 1)]),
    ],
)
def test_level_up_asks_only_the_required_questions(build, expected_questions):
    questions = advance_level(CHARACTER_RULES.parse_character(DEFAULT_GAME, build)).asked_questions
    assert [
        (question.key, question.selection_count) for question in questions
    ] == expected_questions


@pytest.mark.parametrize(
    ("build", "cantrips", "known", "prepared"),
    [
        ("level 20 orc wizard", 5, 44, 25),
        ("level 20 orc bard", 4, 22 - 6, 0),
        ("level 20 orc cleric", 5, 0, 25),
        ("level 5 orc paladin", 0, 0, 3 + 2),
        ("level 1 orc paladin", 0, 0, 0),
        ("level 20 orc warlock", 4, 15, 0),
    ],
)
def test_spell_counts_match_the_class_tables(build, cantrips, known, prepared):
    parsed_build = CHARACTER_RULES.parse_character(DEFAULT_GAME, build).build
    counts = [
        len(set(spell_ids))
        for spell_ids in (parsed_build.cantrips, parsed_build.spells, parsed_build.prepared)
    ]
    assert counts == [cantrips, known, prepared]


@pytest.mark.parametrize("seed", range(40))
def test_random_answers_create_a_valid_character(seed):
    dice = SeededDice(seed)
    modules = [setting.name for setting in SETTINGS[1:] if dice.roll_dice(1, 2) == [1]]
    game = create_game(*modules, level=dice.roll_dice(1, 19)[0])
    questionnaire = Questionnaire({}, dice)
    character = CHARACTER_RULES.create_character(game, questionnaire)
    assert not CHARACTER_RULES.list_rule_violations(game, character)
    replayed_questionnaire = Questionnaire(questionnaire.resolved_answers)
    assert CHARACTER_RULES.create_character(game, replayed_questionnaire) == character
    assert replayed_questionnaire.pending_question is None
    character.levels_granted = 1
    CHARACTER_RULES.apply_level_up(game, character, Questionnaire({}, dice))
    assert not validation.list_violations(game, character.build)
    assert CHARACTER_RULES.model.model_validate_json(character.model_dump_json()) == character
