import re

import pytest

from data.loader import read_data_file
from data.mechanics import format_amount
from data.spells import MECHANICS_CATEGORIES, load_spells


def iter_nested_steps(value):
    if isinstance(value, dict):
        yield from [value] if "do" in value else []
        value = list(value.values())
    if isinstance(value, list | tuple):
        for item in value:
            yield from iter_nested_steps(item)


def test_each_spell_has_a_summary_and_at_most_one_entry():
    entries = [
        key
        for category in MECHANICS_CATEGORIES
        for key in read_data_file(f"spells/mechanics/{category}.toml")
    ]
    assert len(entries) == len(set(entries))
    assert {*entries, *read_data_file("spells/corrections.toml")} <= load_spells().keys()
    assert read_data_file("spells/summaries.toml").keys() == load_spells().keys()
    assert len(load_spells()) == 319


# The summaries of these spells state the dice once, or as a rule, while their steps list each case.
DICE_CHECK_EXEMPT_SPELL_IDS = {"call-lightning", "spike-growth", "wish"}


@pytest.mark.parametrize("spell", load_spells().values(), ids=list(load_spells()))
def test_the_summary_and_the_mechanics_agree(spell):
    steps = list(iter_nested_steps(spell.model_dump()))
    saves = {step["ability"] for step in steps if step["do"] == "save"}
    saves |= {step.get("save_ends") for step in steps}
    assert set(re.findall(r"\b([A-Z]{3}) save (?:or|negates|halves)", spell.summary)) <= saves
    variables = {"SLOT": spell.level, "TIER": 1}
    for step in steps:
        if step["do"] in ("damage", "heal", "pool") and spell.id not in DICE_CHECK_EXEMPT_SPELL_IDS:
            amount = step["amount"]
            amount = next(iter(amount["steps"].values())) if isinstance(amount, dict) else amount
            dice = re.findall(r"\d+d\d+", format_amount(amount, variables))
            assert all(dice_term in spell.summary for dice_term in dice)
