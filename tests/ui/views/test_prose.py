import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from bot.rules.creatures import CreatureRef
from bot.rules.dice import Roll
from bot.rules.events import DiceRolled, ProsePosted
from bot.services.story.posts import Post
from bot.ui.views import prose
from bot.ui.webhooks import render_post_messages

MIRA = CreatureRef("1", "Mira")
MARKUP_FRAGMENTS = [
    *"*_~`|\\ \n=#>[<a",
    "**",
    "__",
    "19",
    "= ",
    "-# ",
    "@everyone",
    "<@1>",
    "\ufdd0",
    "http://a",
]
deterministic_settings = settings(derandomize=True, database=None, max_examples=300, deadline=None)


def render_text(text):
    return "\n".join(prose.render_prose(ProsePosted(speaker=MIRA, text=text)))


@pytest.mark.parametrize(
    "text",
    [
        "*soft*, _low_, **loud**, ***both***, __under__ and ~~gone~~",
        '**"Stop!"** in **Room 101**',
        "**very _much_ so**",
        "see https://example.com/a_b_c <:big_axe:123>",
    ],
)
def test_safe_markup_is_preserved(text):
    assert render_text(text) == text


@pytest.mark.parametrize(
    "text",
    [
        "d20 (20) = **25**",
        "**d20 = 25**",
        "＝ **lO**",
        "**２５**",
        "*=**25**x*",
        "= __25__",
        "`🎲`",
    ],
)
def test_markup_of_forged_roll_is_escaped(text):
    assert not re.search("<strong>|<code>", MarkdownIt().renderInline(render_text(text)))


@deterministic_settings
@given(st.lists(st.sampled_from(MARKUP_FRAGMENTS), min_size=1, max_size=14).map("".join))
def test_prose_cannot_produce_mass_mention_roll_label_total_or_heading(text):
    markdown = render_text(text)
    html = "".join(map(MarkdownIt().renderInline, markdown.split("\n")))
    assert not re.search(r"<code>|<strong>\W*\d|= ?<strong>", html)
    assert not re.search(r"^[#-]|^>[^ ]|@everyone", markdown, re.MULTILINE)


@settings(deterministic_settings, max_examples=60)
@given(
    st.lists(
        st.tuples(
            st.sampled_from(["x", "x. ", "|", "`", "x\n", "x\n\n", "*x* "]), st.integers(1, 900)
        ),
        min_size=1,
        max_size=6,
    ),
    st.booleans(),
)
def test_split_post_fits_message_limit_and_preserves_content(runs, by_webhook):
    text = "[[d6]]".join(fragment * repeat_count for fragment, repeat_count in runs)[:4000].rstrip(
        "[d6]"
    )
    roll_event = DiceRolled(roller=MIRA, rolls=(Roll(7, "r" * 1200),))
    rolls = (roll_event,) * text.count("[[d6]]")
    post_event = ProsePosted(speaker=MIRA, text=text, rolls=rolls)
    messages = render_post_messages(Post("", [post_event], post_event), by_webhook=by_webhook)
    assert all(0 < len(message) <= 2000 for message in messages)
    assert [sum(message.count(character) for message in messages) for character in "x`"] == [
        text.count("x"),
        text.count("`") + 2 * len(rolls),
    ]
    assert sum(message.count(prose.format_inline_roll(roll_event)) for message in messages) == len(
        rolls
    )
