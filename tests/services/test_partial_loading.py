"""Test replies that are rendered after the commit and name records that are not loaded."""


async def test_roll_prompt_names_a_character_who_answered_and_was_then_benched(simulator):
    build = 'build:"STR 3, DEX 2, MIND 0, Physical"'
    await simulator.run_script(
        "gm: /game start system:Ultramicrolite20",
        f"ana: /character create name:Mira {build}",
        f"ben: /character create name:Tobin {build}",
        "gm: /ask what:dex",
        "ana: /roll what:dex",
        f"ana: /character create name:Vesper {build}",
    )
    result = await simulator.run_script("ben: /roll what:dex")
    assert any("Mira" in message.text for message in result.changed_messages)
