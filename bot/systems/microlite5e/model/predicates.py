"""Evaluate the `when` predicates of the rules data."""

import re
from collections.abc import Callable, Container
from functools import lru_cache

from data.mechanics import Predicates

_COMPARISON_PATTERN = re.compile(r"(.+)(<=|>=)(.+)")


@lru_cache(maxsize=1024)
def _parse_clause(clause: str) -> tuple[tuple[str, bool], ...]:
    """Return each alternative of `clause` as a tag and its expected truth value."""
    return tuple((tag.removeprefix("!"), not tag.startswith("!")) for tag in clause.split("|"))


def evaluate_predicate(when: Predicates, tags: Container[str]) -> bool:
    """Return True if `tags` satisfies at least one alternative of every clause of `when`."""
    return all(
        any((tag in tags) == expected for tag, expected in _parse_clause(clause)) for clause in when
    )


def evaluate_comparison(tag: str, get_value: Callable[[str], float]) -> bool:
    """Evaluate a comparison `tag` such as `hp<=100`. Return False for any other tag."""
    match = _COMPARISON_PATTERN.fullmatch(tag)
    if not match:
        return False
    value, limit = get_value(match[1]), float(match[3])
    return value <= limit if match[2] == "<=" else value >= limit


@lru_cache(maxsize=1024)
def slugify_name(name: str) -> str:
    """Convert `name` to its tag form: Hunter's Mark becomes `hunters-mark`."""
    return "-".join(re.findall(r"[a-z0-9]+", re.sub("['’]", "", name.lower())))
