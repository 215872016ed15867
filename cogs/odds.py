"""Define /odds."""

import re
from functools import partial

from discord import app_commands

from bot.rules.dice import Formula, RollMode, SystemDice
from bot.services import roll_parser
from bot.services.fair_worker import FAIR_WORKER
from bot.services.unit_of_work import UnitOfWork
from bot.ui.base_client import Interaction
from bot.ui.base_cog import (
    ADVANTAGE_DESCRIPTION,
    BaseCog,
    DcParameter,
    ListParameter,
    TextParameter,
    add_as_option,
)
from bot.ui.components import Reply
from bot.ui.dispatch import handle_query
from bot.ui.markdown import format_bold, render_markdown
from cogs.rolls import ROLL_DESCRIPTION, suggest_rolls

# Imported on first use, so that start-up does not load Pillow.
lazy from bot.rules.dice.odds import compute_odds
lazy from bot.ui.views.odds_chart import format_success_probability, render_chart


def _render_odds(name: str, formula: Formula, dc: int | None) -> tuple[str, bytes]:
    """Calculate the odds of `formula`, and return their description and chart."""
    roll_odds = compute_odds(formula, SystemDice())
    notation = re.sub(r"\[(.*?)\]", r" \1 ", formula.notation)
    lines = [
        render_markdown(t"📊 {name:bold}: {notation}")
        if name
        else render_markdown(t"📊 {notation}")
    ]
    if dc is not None or formula.is_comparison:
        lines.append(format_bold(format_success_probability(roll_odds, 1 if dc is None else dc)))
    if not formula.is_comparison:
        mean = f"{round(roll_odds.mean, 2) + 0:,.15g}"
        lines.append(f"Mean {mean}, {_format_range(roll_odds.minimum, roll_odds.maximum)}")
    if roll_odds.is_sampled:
        lines.append(
            f"-# Too big to work out exactly: sampled from {roll_odds.sample_count:,} rolls."
        )
    return "\n".join(lines), render_chart(roll_odds, dc)


def _format_range(minimum: int | None, maximum: int | None) -> str:
    if minimum is None:
        return (
            "with no limit either way"
            if maximum is None
            else f"up to {maximum:,} with no lower limit"
        )
    return (
        f"from {minimum:,} with no upper limit"
        if maximum is None
        else f"from {minimum:,} to {maximum:,}"
    )


class OddsCog(BaseCog):
    @app_commands.command(description="The exact chances of a roll, with a chart")
    @app_commands.describe(
        what=ROLL_DESCRIPTION, dc="The total to reach", edge=ADVANTAGE_DESCRIPTION
    )
    @app_commands.autocomplete(what=suggest_rolls)
    @add_as_option
    async def odds(
        self,
        interaction: Interaction,
        what: ListParameter,
        dc: DcParameter | None = None,
        edge: RollMode | None = None,
        as_name: TextParameter = "",
    ) -> None:
        async def render_reply(unit_of_work: UnitOfWork) -> Reply:
            roll_text, effective_dc = roll_parser.extract_dc(what, dc)
            check = roll_parser.parse_roll(
                unit_of_work, roll_parser.resolve_roller(unit_of_work, as_name), roll_text, edge
            )
            formulas = list(
                {formula.notation: formula for formula in check.formula.series}.values()
            )
            if effective_dc is not None:
                roll_parser.require_no_comparison(formulas)
            comments = [check.comment, *(formula.comment for formula in check.formula.series)]
            title = ", ".join(dict.fromkeys(filter(None, [check.name, *comments])))
            request, texts, files = unit_of_work.request, [], []
            with FAIR_WORKER.reserve_job(request.user_id):
                for formula_number, formula in enumerate(formulas, 1):
                    text, chart = await FAIR_WORKER.run_step(
                        request, partial(_render_odds, title, formula, effective_dc)
                    )
                    texts.append(text)
                    files.append((f"odds-{formula_number}.png", chart))
            return Reply("\n".join(texts), files=files)

        await handle_query(interaction, render_reply)
