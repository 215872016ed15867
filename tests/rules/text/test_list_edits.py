import pytest

from bot.rules.errors import CommandError
from bot.rules.text.list_edits import apply_free_text_list_edit, apply_list_edit

GEAR = ["Rope", "Torch", "Torch"]


@pytest.mark.parametrize(
    ("input_text", "expected_gear"),
    [
        ("Mother’s ring; pouch (chalk, string)", ["Mother’s ring", "pouch (chalk, string)"]),
        ("Add map, key, remove torch", ["Rope", "Torch", "map", "key"]),
        ("+map, −ROPE", ["Torch", "Torch", "map"]),
        ("+1 arrow", ["+1 arrow"]),
        ("- Rope\r\n- Torch", ["Rope", "Torch"]),
        ("none", []),
    ],
)
def test_a_list_is_replaced_or_changed(input_text, expected_gear):
    assert apply_free_text_list_edit(GEAR, input_text, "Gear") == expected_gear


@pytest.mark.parametrize(
    ("input_text", "expected_message"),
    [("remove map", "no entry called"), ("add " + "x," * 198, "200 items"), ("x" * 201, "Gear")],
)
def test_invalid_edit_raises_command_error(input_text, expected_message):
    with pytest.raises(CommandError, match=expected_message):
        apply_free_text_list_edit(GEAR, input_text, "Gear")


def test_name_that_resembles_an_edit_is_parsed_literally():
    assert apply_list_edit(["Bless"], "Remove Curse", str, literal_names={"remove curse"}) == [
        "Remove Curse"
    ]
    assert apply_list_edit(["Remove Curse"], "remove remove curse", str) == []
