"""Detect names that look alike, such as "Narrator" and the same word with a Cyrillic "a"."""

import re
import unicodedata
from functools import lru_cache

lazy from rapidfuzz.distance import OSA

_CHARACTERS_PER_EDIT = 6  # A name may differ by one edit for each multiple of this length.
_WILDCARD = "?"
# Most letters of these scripts resemble some Latin letter, so each matches any character.
_WILDCARD_SCRIPTS = ("CHEROKEE", "LISU", "COPTIC", "CANADIAN", "CARIAN", "TIFINAGH", "OLD ITALIC")
_LOOKALIKES_BY_LETTER = frozendict(
    a="АаΑαɑ4@",
    b="ВвЬьΒβ",
    c="СсϹϲ",
    d="Ԁԁ",
    e="ЕеΕε3€",
    g="Ԍԍց",
    h="НнҺһΗ",
    j="Јј",
    k="КкΚκ",
    l="IiІіӀӏΙιı1|!",
    m="МмΜϺ",
    n="ИипΝηոՌռ",
    o="ОоΟοσօՕ0",
    p="РрΡρ",
    r="ЯягГΓ®",
    s="Ѕѕ5$",
    t="ТтΤτ7",
    u="υսՍ",
    v="ν",
    w="Ԝԝ",
    x="ХхΧχ",
    y="УуΥγ",
    z="Ζ",
)
_LETTER_BY_LOOKALIKE = frozendict(
    (character, letter)
    for letter, characters in _LOOKALIKES_BY_LETTER.items()
    for character in characters
)
# The Unicode name of a small capital, an enclosed or stroked letter, or a flag's letter.
_LATIN_VARIANT_PATTERN = re.compile(r"(?:LATIN|REGIONAL INDICATOR) (?:[A-Z-]+ )*?([A-Z])(?: |$)")


def resembles_name(name: str, other_name: str) -> bool:
    """Return True if a reader could take `name` for `other_name`."""
    skeleton, other_skeleton = _to_skeleton(name), _to_skeleton(other_name)
    if not other_skeleton:
        return False
    if len(skeleton) == len(other_skeleton):
        skeleton = "".join(
            other_character if character == _WILDCARD else character
            for character, other_character in zip(skeleton, other_skeleton, strict=True)
        )
    return OSA.distance(skeleton, other_skeleton) <= len(other_skeleton) // _CHARACTERS_PER_EDIT


@lru_cache(maxsize=1024)
def _to_skeleton(name: str) -> str:
    """Return the letters and digits of `name`, each replaced by the ASCII letter it resembles."""
    return "".join(map(_to_skeleton_character, unicodedata.normalize("NFKD", name)))


def _to_skeleton_character(character: str) -> str:
    unicode_name = unicodedata.name(character, "")
    if character not in _LETTER_BY_LOOKALIKE:
        if unicode_name.startswith(_WILDCARD_SCRIPTS):
            return _WILDCARD
        # A Hangul filler is an invisible letter, as is a tag character.
        if "FILLER" in unicode_name or unicodedata.category(character)[0] in "CM":
            return ""
        if variant_match := _LATIN_VARIANT_PATTERN.search(unicode_name):
            character = variant_match[1]
        elif not character.isalnum():
            return ""
    return _LETTER_BY_LOOKALIKE.get(character, character.casefold())
