"""Load this project's summaries of the rules of both systems, as the bot implements them."""

from pydantic import Field

from data.loader import create_loader
from data.mechanics import FrozenModel


class RuleSummary(FrozenModel):
    text: str
    points: dict[str, str] = Field(default_factory=dict)
    example: str = ""  # An example command.
    aliases: tuple[str, ...] = Field(default=(), alias="also")  # Additional search terms.


load_ultramicrolite20_rules = create_loader("rules/ultramicrolite20.toml", dict[str, RuleSummary])
load_microlite5e_rules = create_loader("rules/microlite5e.toml", dict[str, RuleSummary])
