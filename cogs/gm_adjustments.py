"""Define /wound, /heal and /effect."""

from discord import app_commands
from discord.app_commands import Namespace

from bot.services import gm_adjustments
from bot.services.unit_of_work import UnitOfWork
from bot.ui import autocomplete
from bot.ui.base_client import Interaction
from bot.ui.base_cog import BaseCog, CommandGroup, DcParameter, ListParameter, TextParameter
from bot.ui.dispatch import handle_command
from bot.ui.views.command_result import render_command_result

TARGETS_DESCRIPTION = "Who; for several, put commas between"
AMOUNT_DESCRIPTION = "Wounds (1 by default) or, in 5E, hit points as a number or dice"
KIND_DESCRIPTION = "physical or social or, in 5E, a damage type"


def _list_damage_kinds(unit_of_work: UnitOfWork, options: Namespace) -> list[str]:
    return gm_adjustments.list_damage_kinds(unit_of_work.state)


def _list_system_effect_names(unit_of_work: UnitOfWork, options: Namespace) -> list[str]:
    return list(unit_of_work.state.system.combat_rules.list_effect_names())


def _list_target_effect_names(unit_of_work: UnitOfWork, options: Namespace) -> list[str]:
    target_creatures = unit_of_work.state.resolve_targets(
        autocomplete.get_option_text(options, "target")
    )
    return [effect.name for target in target_creatures for effect in target.effects]


def _list_saving_throw_names(unit_of_work: UnitOfWork, options: Namespace) -> list[str]:
    state = unit_of_work.state
    target_creatures = state.resolve_targets(autocomplete.get_option_text(options, "target"))
    return [
        check
        for target in target_creatures[:1]
        for check in state.system.combat_rules.list_checks(state, target)
    ]


class HealthAdjustmentCog(BaseCog):
    @app_commands.command(description="GM: wound someone")
    @app_commands.describe(
        target=TARGETS_DESCRIPTION, amount=AMOUNT_DESCRIPTION, kind=KIND_DESCRIPTION
    )
    @app_commands.autocomplete(
        target=autocomplete.complete_creature_list,
        kind=autocomplete.create_completer(_list_damage_kinds),
    )
    @app_commands.guild_only
    async def wound(
        self,
        interaction: Interaction,
        target: ListParameter,
        amount: TextParameter = "",
        kind: TextParameter = "",
    ) -> None:
        await handle_command(
            interaction,
            lambda unit_of_work: gm_adjustments.adjust_health(
                unit_of_work, target, amount, kind, is_healing=False
            ),
        )

    @app_commands.command(description="GM: heal someone")
    @app_commands.describe(
        target=TARGETS_DESCRIPTION, amount=AMOUNT_DESCRIPTION, kind=KIND_DESCRIPTION
    )
    @app_commands.autocomplete(
        target=autocomplete.complete_creature_list,
        kind=autocomplete.create_completer(_list_damage_kinds),
    )
    @app_commands.guild_only
    async def heal(
        self,
        interaction: Interaction,
        target: ListParameter,
        amount: TextParameter = "",
        kind: TextParameter = "",
    ) -> None:
        await handle_command(
            interaction,
            lambda unit_of_work: gm_adjustments.adjust_health(
                unit_of_work, target, amount, kind, is_healing=True
            ),
        )


class EffectsCog(BaseCog):
    group = CommandGroup("effect", "Conditions and timed effects")

    @app_commands.command(description="GM: put a condition or an effect on someone")
    @app_commands.describe(
        target=TARGETS_DESCRIPTION,
        name="A condition, or your own words",
        rounds="How many of their turns it lasts; by default, until removed",
        bonus="Numbers that it changes, such as: +2 AC, -1 attack",
        save="A check that ends it, rolled as each of their turns ends",
        dc="The total that the save needs. Players won't see this",
        until="It ends as this combatant's next turn begins",
    )
    @app_commands.autocomplete(
        target=autocomplete.complete_creature_list,
        name=autocomplete.create_completer(_list_system_effect_names),
        save=autocomplete.create_completer(_list_saving_throw_names),
        until=autocomplete.complete_target,
    )
    async def add(
        self,
        interaction: Interaction,
        target: ListParameter,
        name: TextParameter,
        rounds: app_commands.Range[int, 1, 100_000] | None = None,
        bonus: TextParameter = "",
        save: TextParameter = "",
        dc: DcParameter | None = None,
        until: TextParameter = "",
    ) -> None:
        await handle_command(
            interaction,
            lambda unit_of_work: gm_adjustments.add_effect(
                unit_of_work,
                target,
                name,
                rounds=rounds,
                bonus=bonus,
                save=save,
                dc=dc,
                until=until,
            ),
            lambda unit_of_work, _: render_command_result(
                unit_of_work, force_private=bool(save or until or bonus)
            ),
        )

    @app_commands.command(description="GM: end an effect")
    @app_commands.describe(target=TARGETS_DESCRIPTION, name="Which; by default, all of them")
    @app_commands.autocomplete(
        target=autocomplete.complete_creature_list,
        name=autocomplete.create_completer(_list_target_effect_names),
    )
    async def remove(
        self, interaction: Interaction, target: ListParameter, name: TextParameter = ""
    ) -> None:
        await handle_command(
            interaction,
            lambda unit_of_work: gm_adjustments.remove_effect(unit_of_work, target, name),
        )
