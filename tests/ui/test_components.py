"""Test the conversion of components for discord.py."""

from bot.rules.questionnaire import QuestionOption
from bot.ui.components import Button, SelectMenu, build_view


async def test_components_keep_their_order_and_duplicates_are_removed():
    menu = SelectMenu("Choose", "menu", [QuestionOption("value", "Label")])
    buttons = [Button(str(index), str(index)) for index in range(6)]
    view = build_view([Button("First", "first"), menu, *buttons, buttons[0]])
    rows = [[item["custom_id"] for item in row["components"]] for row in view.to_components()]
    assert rows == [["first"], ["menu"], ["0", "1", "2", "3", "4"], ["5"]]


async def test_discord_py_stores_no_view(simulator):
    result = await simulator.run_script("gm: /game start system:Ultramicrolite20")
    assert result.buttons
    await simulator.run_script("""
        ana: /character create name:Mira build:"STR 3, DEX 2, MIND 0, Physical, chain"
        gm: /combat start foes:Goblin
        gm: /combat next
    """)
    assert simulator.bot.persistent_views == []
