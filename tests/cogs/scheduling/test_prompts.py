"""Test /ask and /scene."""

ASK_COMMAND = 'gm: /ask what:"physical str" dc:437'


async def test_only_prompted_players_can_roll_and_only_once(party):
    await party.run_script(
        'cat: /character create name:Sefa build:"STR 3, DEX 2, MIND 0, Physical"'
    )
    prompt_result = await party.run_script(f'{ASK_COMMAND} who:"Mira, Tobin"')
    prompt_message = prompt_result.messages[-1]
    assert sorted(prompt_result.pings) == ["ana", "ben"]
    for unprompted_user in ("cat", "gm", "zed"):
        assert (
            "wasn't asked"
            in (await party.run_script(f"{unprompted_user}: press Roll")).command_error_text
        )
    result = await party.run_script("restart", "dice 10", "ana: press Roll")
    assert [message.id for message in result.changed_messages] == [prompt_message.id]
    assert "cannot be repeated" in (await party.run_script("ana: press Roll")).command_error_text
    result = await party.run_script("dice 5", "ben: press Roll")
    updated_prompt_message = next(
        message for message in result.changed_messages if message.id == prompt_message.id
    )
    assert "**17**" in updated_prompt_message.text
    assert "**6**" in updated_prompt_message.text
    assert result.pings == ["gm"]
    await party.run_script("ana: /history", "ana: /recap", "ana: /waiting")
    assert "DC" not in party.get_text_seen_by("ana")
    assert not (await party.run_script("wait 5d")).changed_messages


async def test_two_concurrent_presses_roll_once(party):
    await party.run_script(ASK_COMMAND, "dice 10 11")
    await party.run_concurrently("ana: press Roll", "ana: press Roll")
    assert "**11**" in (await party.run_script("ana: /roll what:d20")).public_text


async def test_a_blind_roll_is_visible_only_to_the_gm_even_after_the_timeout(party):
    await party.run_script("gm: /ask what:1d1000 dc:5 secret:true", "dice 919 828")
    await party.run_script("ana: press Roll", "wait 25h", "ana: /history", "ana: /recap")
    assert "GM" in (await party.run_script('ana: press "GM: see the rolls"')).command_error_text
    for secret_text in ("**919**", "**828**", "success"):
        assert secret_text not in party.get_text_seen_by("ana") + party.get_text_seen_by("ben")
        assert secret_text in (await party.run_script('gm: press "GM: see the rolls"')).private_text


async def test_an_unresponsive_player_is_reminded_and_then_rolled_for(party):
    await party.run_script(ASK_COMMAND, "ana: press Roll")
    assert (await party.run_script("wait 18h")).pings == ["ben"]
    result = await party.run_script("dice 5", "wait 6h")
    assert any(
        "(absent) ❌ failure · d20 (5)" in message.text for message in result.changed_messages
    )
    assert result.pings == ["gm"]


async def test_the_same_check_by_slash_command_answers_the_prompt(party):
    await party.run_script(ASK_COMMAND, 'ana: /roll what:"knowledge mind"', "dice 10")
    result = await party.run_script('ana: /roll what:"str physical" flair:2')
    assert any(
        "**Mira**: ❌" in message.text and "**19**" in message.text
        for message in result.changed_messages
    )


async def test_an_absent_player_is_rolled_for_and_the_gm_can_roll_for_the_others(party):
    await party.run_script("ben: /away until:friday")
    result = await party.run_script(ASK_COMMAND)
    assert result.pings == ["ana"]
    assert "**Tobin**: (absent)" in result.public_text
    assert "GM" in (await party.run_script('ana: press "GM: roll the rest"')).command_error_text
    assert (await party.run_script('gm: press "GM: roll the rest"')).pings == ["gm"]


async def test_a_saved_roll_cannot_shadow_the_prompted_check(party):
    await party.run_script("ana: /saved add name:physical what:1d1+99", "gm: /ask what:physical")
    assert "**14**" in (await party.run_script("dice 10", "ana: press Roll")).public_text


async def test_ask_requires_a_gm_and_a_valid_roll(party):
    assert "GM" in (await party.run_script("ana: /ask what:d20")).command_error_text
    assert "1d6" in (await party.run_script("gm: /ask what:luck")).command_error_text


async def test_a_scene_closes_early_when_everyone_has_posted(party):
    result = await party.run_script('gm: /scene text:"The door opens. @everyone?"')
    assert sorted(result.pings) == ["ana", "ben"]
    await party.run_script(
        "ana: post I step in.", "zed: post Hi", "ben in #side: post Hi", "restart"
    )
    assert "Tobin's post" in (await party.run_script("gm: /waiting")).private_text
    result = await party.run_script("ben: post I follow.")
    assert "everyone has posted" in result.public_text
    assert result.pings == ["gm"]


async def test_a_scene_closes_at_its_deadline(party):
    await party.run_script(
        "gm in #table/inn: /scene text:Well?", "ana in #table/inn: /say text:Hello."
    )
    assert (await party.run_script("wait 36h")).pings == ["ben"]
    result = await party.run_script("wait 12h")
    assert "no word from Tobin" in result.public_text
    assert result.pings == ["gm"]


async def test_a_new_scene_closes_the_previous_scene(party):
    await party.run_script("gm: /scene text:One", "ana: post Yes")
    assert "no word from Tobin" in (await party.run_script("gm: /scene text:Two")).public_text
    await party.run_script("ana: post Yes")
    assert "everyone has posted" in (await party.run_script("ben: post Yes")).public_text


async def test_a_player_whose_character_has_left_gets_no_reminder(party):
    await party.run_script("""
        gm: /scene text:Well?
        ana: post Yes
        gm in #side: /game start system:Ultramicrolite20
        ben in #side: /character use character:Tobin
    """)
    assert (await party.run_script("wait 36h")).pings == ["gm"]


async def test_an_inline_dc_is_applied_and_stays_secret(party):
    await party.run_script('gm: /ask what:"physical str dc 437"')
    assert "**Mira**: ❌" in (await party.run_script("ana: press Roll")).public_text
    assert "DC" not in party.get_text_seen_by("ana").upper()


async def test_the_ping_for_a_blind_roll_has_the_button_that_shows_it(party):
    await party.run_script("gm: /ask what:1d1000 who:Mira secret:true", "dice 919")
    notification = (await party.run_script("ana: press Roll")).messages[-1]
    assert notification.pings == ["gm"]
    assert (
        "**919**"
        in (await party.press_button("gm", "GM: see the rolls", notification)).command_error_text
    )
