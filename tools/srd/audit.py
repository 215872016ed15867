"""Compare data/audit with the source records: `python -m tools.srd.audit WHEEL SECTION [ID ...]`.

It prints, with numbered sentences, each record that has no entry or whose entry has the wrong
number of letters. With IDs, it prints those records. The exit status is 1 if any entry is wrong.
"""

import argparse
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from bot.rules.text.normalization import normalize_name
from bot.systems.microlite5e.model.predicates import slugify_name
from data.audit import load_audit
from data.library import SRD_LIBRARY
from tools.srd.monster_actions import strip_parenthetical
from tools.srd.source import SrdDatabase, read_source

_DAMAGE = r"\d+ (?:\([\dd +-]+\) )?\w+ damage"
# The generator compiles these whole, so they need no entry.
_PLAIN_ATTACK_PATTERN = re.compile(
    r"[\w ]+ Attack: \+\d+ to hit, [\w /.]+, one (?:target|creature)\. "
    rf"Hit: {_DAMAGE}(?: plus {_DAMAGE})?\.",
)
_ACTION_FIELDS = ("actions", "reactions", "legendary_actions")


def split_sentences(text: str) -> list[str]:
    """Split `text` at line breaks and sentence ends. A Markdown table is one sentence."""
    text = re.sub(r"\|\s*\n\s*\|", "| |", text)
    parts = re.split(r"\n+|(?<=[.!?])(?<!ft\.)(?<!\*\.) +(?=[A-Z])", text)
    return [part.strip() for part in parts if part.strip()]


def iter_spell_texts(source: SrdDatabase) -> Iterator[tuple[str, str]]:
    for spell_id, record in source["spells"].items():
        yield spell_id, "\n".join([*record["desc"], *record.get("higher_level", ())])


def iter_monster_texts(source: SrdDatabase, section: str) -> Iterator[tuple[str, str]]:
    """Yield (`name@monster,monster`, text), grouping texts that differ only in numbers."""
    groups = defaultdict(list)
    for monster_id, record in source["monsters"].items():
        name_words = "|".join(re.findall(r"\w+", record["name"].lower()))
        for field in _ACTION_FIELDS if section == "actions" else ("special_abilities",):
            for ability in record.get(field, ()):
                text, key = ability["desc"], slugify_name(strip_parenthetical(ability["name"]))
                if not (_PLAIN_ATTACK_PATTERN.fullmatch(text) or "spellcasting" in ability):
                    shape = re.sub(rf"\b(?:{name_words})\b|[\d\W]", "", text.lower())
                    groups[key, shape, len(split_sentences(text))].append((monster_id, text))
    seen_ids = set()
    for (key, *_), members in sorted(groups.items()):
        monster_ids = [monster_id for monster_id, _ in members]
        # A second ability of the same name, such as a legendary action, gets a suffix.
        while any((key, monster_id) in seen_ids for monster_id in monster_ids):
            key += "+"
        seen_ids |= {(key, monster_id) for monster_id in monster_ids}
        yield f"{key}@{','.join(monster_ids)}", members[0][1]


def iter_feature_texts(source: SrdDatabase) -> Iterator[tuple[str, str]]:
    """Yield each feature's source text, or its summary if it has no SRD record of its own."""
    texts = {}
    for record in source["features"].values():
        name = strip_parenthetical(record["name"]).rpartition(": ")[2]
        key = (record["class"]["index"], normalize_name(name))
        texts[key] = max(texts.get(key, ""), "\n".join(record["desc"]), key=len)
    for owner, feature in SRD_LIBRARY.iter_all_features():
        name = normalize_name(feature.name).replace("our", "or").replace("efence", "efense")
        text = texts.get((owner, name)) or texts.get((owner, normalize_name(feature.name)))
        yield f"{feature.id}@{owner}", text or f"(No record) {feature.summary}"


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m tools.srd.audit", description=__doc__)
    parser.add_argument("wheel", type=Path)
    parser.add_argument("section", choices=["spells", "actions", "traits", "features"])
    parser.add_argument("ids", nargs="*")
    arguments = parser.parse_args()
    source, entries = read_source(arguments.wheel), load_audit(arguments.section)
    texts = {
        "spells": iter_spell_texts(source),
        "features": iter_feature_texts(source),
    }.get(arguments.section) or iter_monster_texts(source, arguments.section)
    error_count = 0
    for key, text in texts:
        name, separator, owners = key.partition("@")
        sentences = split_sentences(text)
        group = [entries.get(f"{name}{separator}{owner}") for owner in owners.split(",")]
        is_valid = all(
            entry and (text.startswith("(No record)") or len(entry.sentences) == len(sentences))
            for entry in group
        )
        error_count += not is_valid
        if {name, *owners.split(",")} & set(arguments.ids) if arguments.ids else not is_valid:
            print(f"## {key}", *(f"{n}. {line}" for n, line in enumerate(sentences, 1)), sep="\n")
    return int(error_count > 0)


if __name__ == "__main__":
    sys.exit(main())
