"""Convert the rule summaries in `data/rules` to `/lookup` entries."""

from collections.abc import Iterator, Mapping
from functools import partial

from bot.rules.documents import LookupEntry, Page, Section
from data.rules import RuleSummary


def iter_rule_entries(system_name: str, rules: Mapping[str, RuleSummary]) -> Iterator[LookupEntry]:
    for name, rule in rules.items():
        yield LookupEntry(
            name, f"{system_name} rule", partial(_build_rule_pages, rule), system_name, rule.aliases
        )


def _build_rule_pages(rule: RuleSummary) -> list[Page]:
    points = rule.points | ({"Try": rule.example} if rule.example else {})
    sections = [Section("", [rule.text]), *(Section(term, [text]) for term, text in points.items())]
    return [Page("Rule", sections)]
