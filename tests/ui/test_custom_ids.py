"""Test the custom ID codec and its length limit."""

from copy import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.rules.actions import ActionOption, compute_action_id
from bot.ui.custom_ids import (
    build_custom_id,
    decode_action_option,
    encode_action_option,
    parse_custom_id,
)

RECORD_ID = "x" * 12
TURN_TOKEN = "abcdef9999999"  # The encounter's ten-millionth turn.


def test_a_custom_id_over_discords_limit_is_rejected():
    assert len(build_custom_id("write", "x" * 94)) == 100
    with pytest.raises(ValueError, match="route write has 101 characters"):
        build_custom_id("write", "x" * 95)


@settings(derandomize=True)
@given(
    power_name=st.text(min_size=1, max_size=300),
    action_type=st.sampled_from(["attack", "cast", "use"]),
    target_type=st.sampled_from(["", "foe", "ally", "other"]),
    amount=st.sampled_from(["", "@abcdef", "WIS save disadvantage", str(2**63)]),
)
def test_a_power_of_any_name_fits_and_round_trips(power_name, action_type, target_type, amount):
    option = ActionOption(
        label=power_name,
        actor_id=RECORD_ID,
        action_type=action_type,
        name=power_name,
        target_id=RECORD_ID,
        amount=amount,
        target_type=target_type,
        action_id=compute_action_id(f"own:{power_name}"),
    )
    custom_id = build_custom_id("offer", TURN_TOKEN, *encode_action_option(option))
    assert len(custom_id) <= 100
    _, _, *arguments = parse_custom_id(custom_id)
    assert decode_action_option(arguments) == replace(option, label="", name="")


def test_an_option_from_the_first_release_decodes_and_encodes_unchanged():
    _, _, *arguments = parse_custom_id("offer|VljeQf2|nn7liqhq3KMT|cast|Shield||@fVllD9|")
    option = decode_action_option(arguments)
    assert option == ActionOption("", "nn7liqhq3KMT", "cast", name="Shield", amount="@fVllD9")
    assert encode_action_option(option) == arguments


def test_action_ids_are_permanent():
    assert compute_action_id("shield") == "ccbc5307ae6d"
