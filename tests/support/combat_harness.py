"""Provide `CombatHarness`, which runs the Microlite5E rules without Discord or storage."""

from itertools import count

from bot.rules.actions import Action
from bot.rules.creatures import Effect
from bot.rules.encounter import action_resolution, foe_parser, roster, turns
from bot.rules.events import AttackRolled, DiceRolled, SentenceEvent
from bot.rules.game import Game
from bot.rules.game_state import GameState
from bot.systems.microlite5e.combat.powers import step_interpreter
from bot.systems.microlite5e.combat.resolution.context import CombatContext
from bot.systems.microlite5e.system import MICROLITE5E
from bot.ui.views.events import render_events
from tests.support.fake_dice import FakeDice

COMBAT_RULES = MICROLITE5E.combat_rules
FOE = sentinel("FOE")  # Accepted in place of a creature name: the encounter's first foe.
# Descending values whose gaps exceed any initiative modifier.
INITIATIVE_ROLLS = range(9000, 0, -100)


class CombatHarness:
    """Holds a game state with fake dice. `combat_scenarios` has factories that populate it.

    A command method returns the harness, for chaining. It first clears the previous command's
    events and options, and passes `faces` and `d20` to `FakeDice.set_faces`; `d20` defaults to
    `default_d20`. If `manages_turns` is set, turns begin and end as they do in a game; otherwise
    only `advance_to_turn` changes the turn.
    """

    def __init__(self, *, modules=(), seed=None, default_d20=10, manages_turns=True):
        settings = dict.fromkeys(modules, "on")
        game = Game(
            id="game", channel_id=1, name="", system=MICROLITE5E.name, gm_ids=[9], settings=settings
        )
        record_ids = (f"id{index}" for index in count())
        self.dice = FakeDice(seed=seed)
        self.state = GameState(
            game, MICROLITE5E, {}, 1, self.dice, record_ids.__next__, can_see_hidden=True
        )
        self.default_d20 = default_d20
        self.manages_turns = manages_turns
        self._first_foe_id = None

    def add_character(self, name, character):
        """Add a copy of `character` to the end of the party, and return the copy."""
        sort_order = len(self.state.party)
        member = self.state.add_record(character.model_copy(deep=True))
        member.name, member.owner_id = name, 1
        member.party_status, member.sort_order = "playing", sort_order
        return member

    def start_encounter(self, foes, order="strict"):
        """Start an encounter in which the party acts in order, and then `foes` (text or a list)."""
        if isinstance(foes, str):
            foes = foe_parser.parse_foes(self.state, foes, [])
        self.state.dice = FakeDice(d20=INITIATIVE_ROLLS)
        roster.start_encounter(self.state, [*self.state.party, *foes], "physical", order)
        self.state.dice = self.dice
        self._first_foe_id = foes[0].id
        return self._reconcile_turns()

    def end_encounter(self):
        roster.end_encounter(self.state, counts_for_advancement=True)
        return self

    def begin_command(self, faces=(), d20=None):
        """Script the dice, and clear the previous command's events and options."""
        self.dice.set_faces(faces, self.default_d20 if d20 is None else d20)
        self.state.events, self.state.action_options = [], []

    def perform_action(
        self, actor, action_type, name="", targets="", faces=(), d20=None, **options
    ):
        """Perform an `Action`; `options` are its other fields."""
        self.begin_command(faces, d20)
        action = Action(
            action_type=action_type, name=name, targets=self._get_reference(targets), **options
        )
        if not self.manages_turns:
            COMBAT_RULES.execute_action(self.state, self.get_creature(actor), action)
            return self
        action_resolution.perform_action(self.state, self.get_creature(actor), action)
        return self._reconcile_turns()

    def make_attack(self, actor, targets, weapon="", faces=(), **options):
        return self.perform_action(actor, "attack", weapon, targets, faces, **options)

    def cast_spell(self, actor, spell, targets="", faces=(), **options):
        return self.perform_action(actor, "cast", spell, targets, faces, **options)

    def use_power(self, actor, power, targets="", faces=(), **options):
        return self.perform_action(actor, "use", power, targets, faces, **options)

    def take_rest(self, actor, rest_type, **options):
        """End the encounter, if there is one, and rest."""
        if self.state.encounter:
            self.end_encounter()
        return self.perform_action(actor, "rest", rest_type, **options)

    def select_option(self, label, faces=()):
        """Perform the offered action option that has `label`."""
        option = next(option for option in self.state.action_options if option.label == label)
        return self.perform_action(
            option.actor_id,
            option.action_type,
            option.name,
            option.target_id,
            faces,
            amount=option.amount,
        )

    def apply_damage(self, name, amount, damage_type="", faces=(), d20=None):
        self.begin_command(faces, d20)
        COMBAT_RULES.apply_damage(self.state, self.get_creature(name), str(amount), damage_type)
        return self._reconcile_turns()

    def apply_healing(self, name, amount, healing_type=""):
        self.begin_command()
        COMBAT_RULES.apply_healing(self.state, self.get_creature(name), str(amount), healing_type)
        return self._reconcile_turns()

    def apply_effect(self, name, effect_name, **fields):
        effect = Effect(name=effect_name, **fields)
        COMBAT_RULES.apply_effect(self.state, self.get_creature(name), effect)
        return self

    def set_hit_points(self, **hit_points_by_name):
        for name, hit_points in hit_points_by_name.items():
            self[name].hp = hit_points

    def roll_check(self, name, text, faces=(), edge=None):
        """Roll the check or saving throw that `text` names, and return the roll."""
        self.begin_command(faces)
        creature = self.get_creature(name)
        check = COMBAT_RULES.parse_check(self.state, creature, text, edge)
        return COMBAT_RULES.roll_check(self.state, creature, text, check)

    def advance_to_turn(self, name, faces=(), d20=None):
        """Skip turns until the next turn of `name` has begun."""
        self.begin_command(faces, d20)
        combat_state = self.get_creature(name).combat_state
        initial_turn_count = combat_state.turn_count
        for _ in range(2 * len(self.state.combatants)):
            turns.skip_current_turn(self.state)
            turns.reconcile_turns(self.state)
            if combat_state.turn_count != initial_turn_count:
                return self
        raise AssertionError(f"{name} had no turn in two rounds.")

    def run_turn_start_hooks(self, name):
        """Run the start-of-turn rules for `name`, without changing the active combatant."""
        COMBAT_RULES.begin_turn(self.state, self.get_creature(name))

    def run_turn_end_hooks(self, name):
        """Run the end-of-turn rules for `name`, without changing the active combatant."""
        COMBAT_RULES.end_turn(self.state, self.get_creature(name))

    def __getitem__(self, name):
        """Return the `Combatant` view of the creature `name`."""
        context = CombatContext(self.state, step_interpreter.execute_steps)
        return context.get_combatant(self.get_creature(name))

    def get_creature(self, name):
        return self.state.resolve_creature(self._get_reference(name))

    def get_damage_taken(self, name):
        return self.get_creature(name).combat_state.damage

    def list_remaining_slots(self, name):
        """Return the remaining spell slot counts of `name` for levels 1 to 5."""
        return [self[name].get_remaining_uses(f"slot-{level}") for level in range(1, 6)]

    @property
    def attacks(self):
        return [event for event in self.state.events if isinstance(event, AttackRolled)]

    @property
    def rolls(self):
        return [event for event in self.state.events if isinstance(event, DiceRolled)]

    @property
    def save_dcs(self):
        return [event.dc for event in self.rolls if event.dc]

    @property
    def message_text(self):
        """The last command's sentence events, as a player sees them."""
        return " ".join(
            event.format_text(is_gm=False)
            for event in self.state.events
            if isinstance(event, SentenceEvent)
        )

    @property
    def rendered_text(self):
        """All of the last command's events, rendered for a GM."""
        return "\n".join(render_events(self.state.events, is_gm=True))

    @property
    def active_names(self):
        return [combatant.name for combatant in turns.list_active_combatants(self.state)]

    @property
    def option_labels(self):
        return [option.label for option in self.state.action_options]

    @property
    def option_names(self):
        return [option.name for option in self.state.action_options]

    def _get_reference(self, name):
        return self._first_foe_id if name is FOE else name

    def _reconcile_turns(self):
        if self.manages_turns:
            turns.reconcile_turns(self.state)
        return self
