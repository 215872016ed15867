"""Test that the feature files are complete, consistent and match the class tables."""

import pytest

from data.feature_choices import list_feature_choices
from data.feature_resolution import resolve_features
from data.features.loader import CLASS_IDS, list_feature_owners, load_raw_features
from data.library import SRD_LIBRARY
from data.mechanics import evaluate_amount, format_amount
from data.progression import load_progressions
from data.spells import load_spells

RACE_IDS = [owner for owner in list_feature_owners() if owner not in (*CLASS_IDS, "feats")]


def select_defaults(class_id, race, level, selections=None):
    selections = dict(selections or {})
    while incomplete_choices := [
        choice
        for choice in list_feature_choices(SRD_LIBRARY, class_id, race, level, selections)
        if len(selections.get(choice.id, ())) < choice.count
    ]:
        selected_ids = selections.get(incomplete_choices[0].id, [])
        selections[incomplete_choices[0].id] = [
            *selected_ids,
            next(
                option.id
                for option in incomplete_choices[0].options
                if option.id not in selected_ids
            ),
        ]
    return selections


def get_features_by_id(class_id, level, race="gremlin", **selections):
    selections = select_defaults(
        class_id,
        race,
        level,
        {choice_id.replace("_", "-"): option_ids for choice_id, option_ids in selections.items()},
    )
    return {
        feature.id: feature
        for feature in resolve_features(SRD_LIBRARY, class_id, race, level, selections)
    }


def get_option_ids(class_id, level, choice_id, selections=None, cantrips=None):
    choices = list_feature_choices(
        SRD_LIBRARY, class_id, "gremlin", level, selections or {}, cantrips
    )
    return next(
        {option.id for option in choice.options} for choice in choices if choice.id == choice_id
    )


def iter_nested_values(key, value):
    """Yield every value stored under `key` in `value`, at any depth."""
    if isinstance(value, dict):
        yield from [value[key]] if key in value else []
        value = list(value.values())
    if isinstance(value, list | tuple):
        for item in value:
            yield from iter_nested_values(key, item)


def test_all_nineteen_races_have_a_feature():
    assert len({owner for owner, _ in SRD_LIBRARY.iter_all_features()} & set(RACE_IDS)) == 19


def test_feature_has_mechanics_or_is_narrative():
    metadata_fields = {"id", "name", "summary", "level", "needs", "needs_cantrip", "option_of"}
    for owner, feature in SRD_LIBRARY.iter_all_features():
        mechanics_fields = {
            field for field, value in load_raw_features(owner)[feature.id].items() if value
        } - metadata_fields
        assert mechanics_fields or feature.option_of == "subclass", (owner, feature.id)
        if all(step.do == "note" for trigger in feature.triggers for step in trigger.steps):
            mechanics_fields -= {"triggers"}  # A note is not a mechanic.
        assert not (feature.is_narrative and mechanics_fields - {"story", "languages"}), (
            owner,
            feature.id,
        )


def test_feature_references_exist():
    for owner in list_feature_owners():
        features = [
            feature
            for feature_owner, feature in SRD_LIBRARY.iter_all_features()
            if feature_owner == owner
        ]
        dumped = [feature.model_dump() for feature in features]
        counters = {counter.id for feature in features for counter in feature.counters}
        assert set(iter_nested_values("counter", dumped)) <= counters | {
            "slot",
            "slots",
            "action",
            "bonus",
        }
        assert set(iter_nested_values("spell", dumped)) <= set(load_spells())
        choice_ids = {feature.choice.id for feature in features if feature.choice}
        for index, feature in enumerate(features):
            assert feature.option_of in (None, *choice_ids)
            assert set(feature.prerequisites) <= {earlier.id for earlier in features[:index]}
            if feature.choice and feature.choice.spells:
                assert set(feature.choice.default) <= set(load_spells())


@pytest.mark.parametrize("class_id", CLASS_IDS)
def test_defaults_complete_every_choice_and_stay_valid_at_higher_levels(class_id):
    selections = {}
    for level in range(1, 21):
        selections = select_defaults(class_id, "high-elf", level, selections)
        for choice in list_feature_choices(SRD_LIBRARY, class_id, "high-elf", level, selections):
            assert (
                len(set(selections[choice.id]) & {option.id for option in choice.options})
                == choice.count
            )
        assert "$" not in str(
            resolve_features(SRD_LIBRARY, class_id, "high-elf", level, selections)
        )


def get_max_uses(feature):
    return feature.counters[0].maximum


def get_modifier_bonus(feature):
    return feature.modifiers[0].add


@pytest.mark.parametrize(
    ("class_id", "feature_id", "get_amount", "column", "template"),
    [
        ("barbarian", "rage", get_max_uses, "rage_count", "{}"),
        ("barbarian", "rage", lambda feature: get_modifier_bonus(feature.powers[0].steps[0]),
         "rage_damage_bonus", "{}"),
        ("barbarian", "brutal-critical", get_modifier_bonus, "brutal_critical_dice", "{}"),
        ("bard", "bardic-inspiration",
         lambda feature: get_modifier_bonus(feature.powers[0].steps[0]),
         "bardic_inspiration_die", "1d{}"),
        ("bard", "song-of-rest", get_modifier_bonus, "song_of_rest_die", "1d{}"),
        ("cleric", "channel-divinity", get_max_uses, "channel_divinity_charges", "{}"),
        ("fighter", "action-surge", get_max_uses, "action_surges", "{}"),
        ("fighter", "indomitable", get_max_uses, "indomitable_uses", "{}"),
        ("monk", "ki", get_max_uses, "ki_points", "{}"),
        ("monk", "unarmoured-movement", get_modifier_bonus, "unarmored_movement", "{}"),
        ("ranger", "favoured-enemy", lambda feature: feature.choice.count, "favored_enemies", "{}"),
        ("ranger", "natural-explorer", lambda feature: feature.choice.count,
         "favored_terrain", "{}"),
        ("rogue", "sneak-attack", lambda feature: feature.triggers[0].steps[0].amount,
         "sneak_attack_dice", "{}d6"),
        ("rogue", "sneak-attack", lambda feature: feature.powers[0].steps[0].amount,
         "sneak_attack_dice", "{}d6"),
        ("sorcerer", "font-of-magic", get_max_uses, "sorcery_points", "{}"),
        ("sorcerer", "metamagic", lambda feature: feature.choice.count, "metamagic_known", "{}"),
        ("warlock", "invocations", lambda feature: feature.choice.count, "invocations_known", "{}"),
    ],
)  # fmt: skip
def test_numbers_match_the_class_table_at_every_level(
    class_id, feature_id, get_amount, column, template
):
    for level, expected in enumerate(load_progressions()[class_id].columns[column], 1):
        features_by_id = {
            feature.id: feature
            for feature in resolve_features(SRD_LIBRARY, class_id, "gremlin", level, {})
        }
        if expected:
            assert format_amount(
                get_amount(features_by_id[feature_id]), {"LEVEL": level}
            ) == template.format(expected)
        else:
            assert feature_id not in features_by_id


def test_subclass_unlocks_at_its_srd_level():
    def find_subclass_level(class_id):
        return next(
            level for level in (1, 2, 3) if "subclass" in select_defaults(class_id, "orc", level)
        )

    early_levels = {"cleric": 1, "sorcerer": 1, "warlock": 1, "druid": 2, "wizard": 2}
    assert {
        candidate_id: find_subclass_level(candidate_id) for candidate_id in CLASS_IDS
    } == dict.fromkeys(CLASS_IDS, 3) | early_levels


def test_unknown_subclass_grants_only_class_features():
    features = get_features_by_id("warlock", 14, subclass=["custom"])
    assert "arcanum-7" in features
    assert not {"fiend", "dark-ones-blessing", "hurl-through-hell"} & set(features)


def test_invocations_require_their_level_pact_and_cantrip():
    blade_selections = {"pact-boon": ["pact-of-the-blade"]}
    assert "thirsting-blade" in get_option_ids("warlock", 5, "invocations", blade_selections)
    assert "thirsting-blade" not in get_option_ids("warlock", 4, "invocations", blade_selections)
    assert "thirsting-blade" not in get_option_ids("warlock", 5, "invocations")
    assert "agonizing-blast" in get_option_ids(
        "warlock", 2, "invocations", cantrips=["eldritch-blast"]
    )
    assert "agonizing-blast" not in get_option_ids(
        "warlock", 2, "invocations", cantrips=["mage-hand"]
    )
    assert (
        sum(feature.option_of == "invocations" for _, feature in SRD_LIBRARY.iter_all_features())
        == 32
    )


def test_each_class_has_its_own_fighting_styles():
    common_styles = {"defence", "duelling"}
    ranger_styles, paladin_styles = (
        {"archery", "two-weapon-fighting"},
        {"great-weapon-fighting", "protection"},
    )
    assert get_option_ids("ranger", 2, "fighting-style") == common_styles | ranger_styles
    assert get_option_ids("paladin", 2, "fighting-style") == common_styles | paladin_styles
    assert (
        get_option_ids("fighter", 1, "fighting-style")
        == common_styles | ranger_styles | paladin_styles
    )
    assert len(select_defaults("fighter", "orc", 9)["fighting-style"]) == 1
    assert len(select_defaults("fighter", "orc", 10)["fighting-style"]) == 2


@pytest.mark.parametrize(
    ("class_id", "level", "skills"),
    [("rogue", 1, 1), ("rogue", 5, 1), ("rogue", 6, 2), ("bard", 3, 1), ("bard", 10, 2)],
)
def test_each_expertise_grant_adds_one_broad_skill(class_id, level, skills):
    assert len(get_features_by_id(class_id, level)["expertise"].expertise) == skills


def test_subclass_spells_unlock_by_level():
    def get_granted_spell_ids(feature):
        return {grant.spell for grant in feature.spells}

    assert get_granted_spell_ids(get_features_by_id("cleric", 2)["life"]) == {
        "bless",
        "cure-wounds",
    }
    assert {"death-ward", "guardian-of-faith"} < get_granted_spell_ids(
        get_features_by_id("cleric", 7)["life"]
    )
    assert (
        get_granted_spell_ids(get_features_by_id("druid", 2, homeland=["swamp"])["swamp"]) == set()
    )
    assert get_granted_spell_ids(get_features_by_id("druid", 4, homeland=["swamp"])["swamp"]) == {
        "acid-arrow",
        "darkness",
    }
    assert len(get_granted_spell_ids(get_features_by_id("paladin", 17)["devotion"])) == 10
    fiend = get_features_by_id("warlock", 1)["fiend"]
    assert (set(fiend.extra_spell_list), fiend.spells) == ({"burning-hands", "command"}, ())


def test_spell_options_exclude_learned_and_higher_level_spells():
    selections = {"magical-secrets": ["fireball", "haste"]}
    level_14_options = get_option_ids("bard", 14, "magical-secrets-14", selections)
    assert "heal" in level_14_options
    assert not {"fireball", "wish"} & level_14_options
    assert "heal" not in get_option_ids("bard", 14, "magical-secrets", selections)


def test_selections_are_substituted_into_dependent_features():
    affinity = get_features_by_id("sorcerer", 6, dragon_ancestor=["silver"])["elemental-affinity"]
    assert affinity.powers[0].steps[0].modifiers[0].types == ("cold",)
    signature = get_features_by_id("wizard", 20, signature_spells=["haste", "lightning-bolt"])[
        "signature-spells"
    ]
    assert [evaluate_amount(counter.maximum, {}) for counter in signature.counters] == [1, 1]
    assert signature.counters[1].name == "Signature spell: Lightning bolt"


def test_invalid_selection_grants_nothing():
    selections = {"subclass": ["draconic"], "dragon-ancestor": ['"]}, mauve']}
    features = {
        feature.id: feature
        for feature in resolve_features(SRD_LIBRARY, "sorcerer", "orc", 6, selections)
    }
    assert features["elemental-affinity"].modifiers == features["elemental-affinity"].powers == ()
