"""Parse and format weapons, armour, packs, coins and loadouts."""

import re
from math import ceil
from typing import cast

from bot.rules.errors import CommandError
from bot.rules.text.formatting import quote_input
from bot.rules.text.list_edits import CONJUNCTION_PATTERN
from bot.rules.text.matching import require_match
from bot.rules.text.normalization import clean_name, normalize_name, normalize_text
from bot.systems.microlite5e.character import loadouts
from bot.systems.microlite5e.character.build import (
    COINS,
    MAX_WEAPON_COUNT,
    Build,
    Coin,
    Loadout,
    WeaponChoice,
)
from data.library import SRD_LIBRARY
from data.mechanics import DAMAGE_TYPES
from data.microlite5e.model import ARMOUR_KINDS, ArmourKind, WeaponKind

WEAPON_EXAMPLE = "Old Faithful (two-handed slashing)"

_NUMBER_BY_WORD = {"a": 1, "an": 1, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "ten": 10}
_COUNT_PREFIX_PATTERN = re.compile(
    rf"(?ai)(?:[x×]?(?P<digits>[1-9][0-9]?) ?[x×]?|(?P<word>{'|'.join(_NUMBER_BY_WORD)})) "
    rf"(?!handed)"
)
_COUNT_SUFFIX_PATTERN = re.compile(r"(?i)(.+?) ?(?:\(|\b[x×] ?)([1-9][0-9]?)\)?")
_MAGIC_BONUS_PATTERN = re.compile(r"\+ ?([1-5])\b")
_WEAPON_KIND_PATTERNS: dict[WeaponKind, str] = {
    "light": r"light|thrown",
    "one-handed": r"(one|1)[- ]?handed|1h",
    "two-handed": r"(two|2)[- ]?handed|2h",
    "ranged": r"ranged",
}
_WEAPON_FILLER_WORDS = ("weapon", "melee", "damage", "thrown")
_COPPER_VALUE_BY_COIN = dict(zip(COINS, (1000, 100, 50, 10, 1), strict=True))
_COIN_BY_NAME = dict(zip(("platinum", "gold", "electrum", "silver", "copper"), COINS, strict=True))
_COINS_PATTERN = re.compile(
    rf"([0-9]{{1,9}}) ?({'|'.join((*COINS, *_COIN_BY_NAME))})(?: (?:pieces?|coins?))?"
)


def split_name_and_note(item: str) -> tuple[str, str]:
    """Split an `item` of the form `Name (note)` into the name and the note."""
    name, _, note = item.rstrip(". ").partition("(")
    return name.strip(), note.strip(") ")


def create_standard_weapon(weapon_id: str) -> WeaponChoice:
    return WeaponChoice(**SRD_LIBRARY.gear.weapons[weapon_id].model_dump(exclude={"menu"}))


def parse_weapon(item: str) -> WeaponChoice | None:
    """Parse `item` as a weapon, or return None.

    Examples: `two daggers`, `+1 elven longsword`, `Old Faithful (two-handed slashing)`.
    """
    if suffix_match := _COUNT_SUFFIX_PATTERN.fullmatch(item):
        item = f"{suffix_match[2]} {suffix_match[1]}"
    bonus_match = _MAGIC_BONUS_PATTERN.search(item)
    name, note = split_name_and_note(normalize_text(_MAGIC_BONUS_PATTERN.sub(" ", item)))
    count_match = _COUNT_PREFIX_PATTERN.match(name)
    name = name[count_match.end() :] if count_match else name
    standard_weapon = _find_standard_weapon(name)
    descriptor = normalize_name(note if note or standard_weapon else name)
    matching_kinds = (
        kind
        for kind, pattern in _WEAPON_KIND_PATTERNS.items()
        if re.search(rf"\b({pattern})\b", descriptor)
    )
    kind = next(matching_kinds, None) if descriptor else None
    if not name or not (standard_weapon or (kind and (note or descriptor.endswith("weapon")))):
        return None
    _validate_weapon_note(name, note)
    weapon = standard_weapon or WeaponChoice(name=clean_name(name), kind="light")
    weapon.kind = kind or weapon.kind
    weapon.damage_type = next(
        (damage_type for damage_type in DAMAGE_TYPES if damage_type in descriptor),
        weapon.damage_type,
    )
    weapon.magic_bonus = int(bonus_match[1]) if bonus_match else 0
    if count_match:
        weapon.count = int(count_match["digits"] or _NUMBER_BY_WORD[count_match["word"].lower()])
    return weapon


def _validate_weapon_note(name: str, note: str) -> None:
    """Raise `CommandError` if `note` contains more than one kind and one damage type."""
    remaining_text = normalize_name(note)
    for patterns in (_WEAPON_KIND_PATTERNS.values(), DAMAGE_TYPES):
        remaining_text = re.sub(rf"\b({'|'.join(patterns)})\b", " ", remaining_text, count=1)
    if unused_words := [
        word for word in re.findall(r"[\w+']+", remaining_text) if word not in _WEAPON_FILLER_WORDS
    ]:
        raise CommandError(
            f"Weapon {quote_input(name)} cannot use {quote_input(' '.join(unused_words))}. "
            "Its brackets take one kind and one damage type, and the class sets its dice. "
            f"Example: {WEAPON_EXAMPLE}."
        )


def _find_standard_weapon(name: str) -> WeaponChoice | None:
    """Return the standard weapon that matches `name` or its last words, or None."""
    words = (
        [] if CONJUNCTION_PATTERN.search(name) else normalize_name(name).removesuffix("s").split()
    )
    for start_index in range(len(words)):
        for weapon_id in ("-".join(words[start_index:]), "".join(words[start_index:])):
            if weapon_id in SRD_LIBRARY.gear.weapons:
                weapon = create_standard_weapon(weapon_id)
                if start_index:
                    weapon.name = clean_name(name[0].upper() + name[1:]).removesuffix("s")
                return weapon
    return None


def format_weapon(weapon: WeaponChoice) -> str:
    """Format `weapon` in the syntax that `parse_weapon` accepts."""
    standard_weapon = _find_standard_weapon(weapon.name)
    needs_count = (
        weapon.count != (standard_weapon.count if standard_weapon else 1)
        or weapon.count > 1
        or _COUNT_PREFIX_PATTERN.match(weapon.name)
    )
    name = (
        loadouts.pluralize_name(weapon.name)
        if standard_weapon and weapon.count > 1
        else weapon.name
    )
    parts = [
        str(weapon.count) if needs_count else "",
        name,
        f"+{weapon.magic_bonus}" if weapon.magic_bonus else "",
    ]
    if not standard_weapon or (standard_weapon.kind, standard_weapon.damage_type) != (
        weapon.kind,
        weapon.damage_type,
    ):
        parts.append(f"({weapon.kind} {weapon.damage_type})")
    return " ".join(filter(None, parts))


def validate_weapons(weapons: list[WeaponChoice]) -> None:
    if len(weapons) > MAX_WEAPON_COUNT:
        raise CommandError(
            f"weapons: the limit is {MAX_WEAPON_COUNT}, not {len(weapons)}. Keep the rest as gear."
        )
    used_names = set(map(normalize_name, loadouts.RESERVED_WEAPON_NAMES))
    for weapon in weapons:
        if normalize_name(weapon.name) in used_names:
            raise CommandError(
                f"weapons: the name {quote_input(weapon.name)} is taken. For a pair, use a count: "
                f"two daggers."
            )
        used_names.add(normalize_name(weapon.name))


def count_weapon_picks(weapons: list[WeaponChoice]) -> int:
    """Count the starting picks that `weapons` use.

    One pick gives any number of a light weapon (E10), but only one weapon of another kind.
    """
    return sum(1 if weapon.kind == "light" else weapon.count for weapon in weapons)


def parse_armour(item: str) -> tuple[ArmourKind, str] | None:
    """Parse `item` into an armour category and name, or return None.

    Examples: `heavy armour`, `chain mail`, `Elven Coat (medium)`.
    """
    name, note = split_name_and_note(item)
    normalized_name, normalized_note = (
        re.sub(r" armou?r$", "", normalize_name(text)) for text in (name, note)
    )
    if normalized_name in ("no", "unarmoured", "unarmored"):
        return "none", ""
    kind_by_name = {
        armour_name.replace(" ", ""): kind for armour_name, kind in SRD_LIBRARY.gear.armour.items()
    }
    for kind in ARMOUR_KINDS:
        if normalized_name == kind:
            return kind, clean_name(note) if note else ""
        if normalized_note == kind:
            return kind, clean_name(name)
    lookup_key = normalized_name.replace(" ", "").replace("-", "")
    matched_kind = kind_by_name.get(lookup_key) or kind_by_name.get(lookup_key.removesuffix("mail"))
    if not matched_kind:
        return None
    return matched_kind, clean_name(f"{normalized_name} [{note}]") if note else normalized_name


def format_armour(build: Build) -> str:
    if build.armour == "none":
        return "no armour"
    return f"{build.armour} armour" + (f" ({build.armour_name})" if build.armour_name else "")


def format_equipment(build: Build) -> list[str]:
    """Format the weapons, armour, shield and focus in the syntax of the build parser."""
    focus = build.focus + " (focus)" * (
        build.focus not in ("", *SRD_LIBRARY.name_suggestions.focuses)
    )
    other_items = (
        format_armour(build) * (build.armour != "none"),
        loadouts.SHIELD * build.shield,
        focus,
    )
    return [*map(format_weapon, build.weapons), *filter(None, other_items)]


def parse_pack(item: str) -> str | None:
    pack_id = re.sub(r"'?s?'? pack$", "s-pack", normalize_name(item))
    return pack_id if pack_id in SRD_LIBRARY.equipment_packs else None


def parse_coins(item: str) -> dict[Coin, int] | None:
    """Parse an `item` such as `15 gp` or `3 gold 5 silver`, or return None."""
    normalized_text = re.sub(r"(?<=[0-9]),(?=[0-9]{3}\b)", "", normalize_name(item))
    if not _COINS_PATTERN.search(normalized_text) or _COINS_PATTERN.sub(
        "", normalized_text
    ).replace("and", "").strip(" ,;"):
        return None
    balances: dict[Coin, int] = {}
    for amount, word in _COINS_PATTERN.findall(normalized_text):
        coin = _COIN_BY_NAME.get(word) or cast(Coin, word)
        balances[coin] = balances.get(coin, 0) + int(amount)
    return balances


def spend_coins(balances: dict[Coin, int], coin: Coin, amount: int) -> None:
    """Subtract `amount` of `coin` from `balances`, exchanging larger coins as needed.

    Raises `CommandError` if the funds are insufficient.
    """
    for larger_coin in reversed(COINS[: COINS.index(coin)]):
        exchange_rate = _COPPER_VALUE_BY_COIN[larger_coin] // _COPPER_VALUE_BY_COIN[coin]
        exchanged_count = min(
            ceil((amount - balances.get(coin, 0)) / exchange_rate), balances.get(larger_coin, 0)
        )
        if exchanged_count > 0:
            balances[larger_coin] -= exchanged_count
            balances[coin] = balances.get(coin, 0) + exchanged_count * exchange_rate
    if balances.get(coin, 0) < amount:
        raise CommandError(
            f"Coins: cannot spend {amount} {coin}; there are only {balances.get(coin, 0)} {coin}."
        )
    balances[coin] = balances.get(coin, 0) - amount


def format_coins(build: Build) -> str:
    return ", ".join(f"{build.coins[coin]} {coin}" for coin in COINS if build.coins.get(coin))


def parse_loadout(build: Build, text: str) -> Loadout:
    """Parse `text` as one of the loadouts of `build`.

    Examples: `rapier and dagger`, `shield, longsword`, `two daggers`, or a style name such as `dual
    wield`.
    """
    available_loadouts = loadouts.list_loadouts(build)
    parts = [
        normalize_name(part) for part in re.split(r"(?i)[,+&]| and | with ", text) if part.strip()
    ]
    for loadout in available_loadouts:
        if sorted(parts) == sorted(
            normalize_name(item_name)
            for item_name in (loadout.main_hand, loadout.off_hand)
            if item_name
        ):
            return loadout
        if normalize_name(text).replace(" ", "-") == normalize_name(
            loadouts.get_style_name(build, loadout)
        ).replace(" ", "-"):
            return loadout
    return require_match(text, available_loadouts, "loadout", loadouts.describe_loadout)
