from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from bot.rules.text.formatting import escape_markdown
from bot.ui.markdown import format_mentions, pack_lines, render_markdown

markup_strategy = st.text("ab 1*_~`[]()<>#-+|\\\n")


@settings(derandomize=True)
@given(markup_strategy)
def test_escaped_text_renders_as_itself(text):
    tokens = MarkdownIt().enable("strikethrough").parse("x " + escape_markdown(text))
    inline_tokens = tokens[1].children
    assert {token.type for token in inline_tokens} == {"text"}
    assert inline_tokens[0].content == " ".join(["x", *text.split()])


@settings(derandomize=True)
@given(st.lists(markup_strategy.map(escape_markdown)), st.integers(8, 40))
def test_chunks_fit_max_length_and_preserve_content(lines, max_length):
    chunk_texts = pack_lines(lines, max_length)
    assert max(map(len, chunk_texts)) <= max_length
    assert "".join(chunk_texts).replace("\n", "") == "".join(lines)


def test_interpolations_are_escaped_by_default():
    name = "*Mira*\n@everyone"
    assert render_markdown(t"_{name}_") == "_\\*Mira\\* @\u200beveryone_"
    assert render_markdown(t"{name:bold}") == "**\\*Mira\\* @\u200beveryone**"
    assert render_markdown(t"{['*']}") == "\\['\\*'\\]"


def test_numbers_and_markdown_are_not_escaped():
    name = render_markdown(t"{'a_b':bold}")
    assert render_markdown(t"{-1:>3} {name} {format_mentions([7])}") == " -1 **a\\_b** <@7>"
    assert render_markdown(t"{'*a*':raw}") == "*a*"
