"""Check invariants under random commands. Set STATEFUL_EXAMPLES for a longer search."""

import asyncio
import json
import os
import re
import sqlite3
import tempfile
from collections import Counter
from contextlib import closing
from pathlib import Path

from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from bot.rules.creatures import Creature, Foe
from bot.rules.encounter_record import Encounter
from bot.rules.events import LogEntryUndone, deserialize_event
from bot.rules.game import Game
from bot.rules.records import RECORD_TYPES
from tests.cogs.test_privacy import dump_database
from tests.conftest import SHARED_MEMORY_DIRECTORY
from tests.support.simulator import BotSimulator

SETUP_BY_SYSTEM = {
    "Ultramicrolite20": (["Physical", "Knowledge"], "2 Goblin mook, Ogre hits 97", "Lurker"),
    "Microlite5E": (["Orc Paladin", "Human Wizard"], "2 goblin, ogre hp 97", "Lurker like wolf"),
}
SECRETS = ("Lurker", "/97", "hits 97", "whisper", "Elsewhere", "Confidential")
target_names = st.sampled_from(
    ["Mira", "Tobin", "Kit", "Goblin 1", "Goblin 2", "Ogre", "foes", "party"]
)
locations = st.sampled_from(["#table"] * 5 + ["#table/cellar"])
PRIVATE_THREAD = "#table/private-study"
player_names = st.sampled_from(["ana", "ben", "cat"])

USER_COMMANDS = [
    "/attack target:'{0}'",
    "/attack target:'{0}' flurry:true say:'Ha! [[d6]]'",
    "/attack target:'{0}' as:'{1}'",
    "/social target:'{0}'",
    "/cast spell:'magic missile' targets:'{0}'",
    "/cast spell:sleep targets:'{0}, {1}'",
    "/cast spell:shield",
    "/use feature:'lay on hands' target:'{0}' amount:3",
    "/use feature:dodge",
    "/rest kind:short",
    "/done",
    "/roll what:dex against:'{0}'",
    "/say text:'Onward [[d20]]'",
    "/character create name:Kit",
    "/character use character:'{0}'",
    "/character delete character:'{0}'",
    "/character levelup",
    "/character lend to:ben",
    "/orders text:'attack Goblin'",  # Erasure leaves a name in another user's own words.
    "/away until:'3 days'",
    "/amend",
    "/recap",
    "/history",
    "/waiting",
    "/combat show",
    "/sheet",
    "/me delete",
    "suggest /attack target:",
    "post Hello",
]
GM_COMMANDS = [
    "/combat start foes:'{foes}'",
    "/combat start foes:'{foes}' order:strict",
    "/combat start foes:'{foes}' kind:social who:'{0}'",
    "/combat add foes:'{hidden}' hidden:true",
    "/combat add who:'{0}'",
    "/combat remove target:'{0}'",
    "/combat move target:'{0}' place:1",
    "/combat next",
    "/combat auto",
    "/combat end",
    "/wound target:'{0}' amount:3",
    "/heal target:'{0}' amount:2",
    "/effect add target:'{0}' name:prone until:'{1}'",
    "/ask what:dex dc:10",
    "/scene text:Dusk",
    "/game award what:level",
    "/game party remove:'{0}'",
    "/game pause",
    "/game resume",
    "/roll what:'d20 whisper' secret:true",
    "/undo",
]


SPECTATOR_COMMANDS = [
    "/game start system:Ultramicrolite20",
    "/game end",
    "/game export",
    "/history",
    "/undo",
    "/roll what:d6",
    "/attack target:Ogre",
    "/combat end",
]
# Commands that change the same records as `GM_COMMANDS` from a channel with another lock.
OVERLAPPING_COMMANDS = [
    ["ana in #side: /character use character:Mira"],
    ["ana: /character use character:Mira"],
    ["ana in DM: /me delete", "ana in DM: press Delete my data"],
    ["ana in #table/cellar: /attack target:Ogre"],
]


class GameStateMachine(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.temporary_directory = tempfile.TemporaryDirectory(
            dir=SHARED_MEMORY_DIRECTORY if SHARED_MEMORY_DIRECTORY.is_dir() else None
        )
        self.runner = asyncio.Runner()
        self.simulator = BotSimulator(Path(self.temporary_directory.name, "game.sqlite3"))
        self.runner.run(self.simulator.start())

    def teardown(self):
        self.runner.run(self.simulator.stop())
        self.runner.close()
        self.temporary_directory.cleanup()

    def run_script(self, *lines):
        """Run `lines`. Fails on a crash, a missing response or an invalid Discord request."""
        return self.runner.run(self.simulator.run_script(*lines))

    def load_records(self):
        with closing(sqlite3.connect(self.simulator.database_path)) as connection:
            rows = connection.execute("SELECT id, kind, body FROM records").fetchall()
        return {
            record_id: RECORD_TYPES[kind].model_validate_json(body)
            for record_id, kind, body in rows
        }

    def load_game(self):
        return self.load_records().get(self.game_id)

    def list_undoable_entry_ids(self):
        with closing(sqlite3.connect(self.simulator.database_path)) as connection:
            sql = "SELECT id FROM log WHERE snapshot IS NOT NULL AND undone = 0"
            return connection.execute(sql).fetchall()

    def is_last_entry_an_undo(self, channel_id):
        with closing(sqlite3.connect(self.simulator.database_path)) as connection:
            sql = "SELECT events FROM log WHERE channel_id = ? ORDER BY id DESC LIMIT 1"
            [(events_json,)] = connection.execute(sql, (channel_id,))
        return isinstance(deserialize_event(json.loads(events_json)[0]), LogEntryUndone)

    @initialize(system=st.sampled_from(list(SETUP_BY_SYSTEM)))
    def start_game(self, system):
        builds, self.foes, self.hidden_foes = SETUP_BY_SYSTEM[system]
        self.run_script(
            f"gm in other#table: /game start system:{system} name:Elsewhere",
            f"gm in #side: /game start system:{system} name:Annex",
            f"gm: /game start system:{system} name:Saga",
            f"ana: /character create name:Mira build:'{builds[0]}'",
            f"ben: /character create name:Tobin build:'{builds[1]}'",
            "gm: /say text:Prologue",
            f"gm: /combat start foes:'{self.foes}'",
        )
        self.system, self.build = system, builds[0]
        [self.game_id] = [
            record.id
            for record in self.load_records().values()
            if isinstance(record, Game) and record.name == "Saga"
        ]

    @rule(
        user_name=player_names | st.just("gm"),
        location=locations,
        line=st.sampled_from(USER_COMMANDS),
        first_name=target_names,
        second_name=target_names,
    )
    def run_user_command(self, user_name, location, line, first_name, second_name):
        self.run_script(f"{user_name} in {location}: {line.format(first_name, second_name)}")

    @rule(
        location=locations,
        line=st.sampled_from(GM_COMMANDS),
        first_name=target_names,
        second_name=target_names,
    )
    def run_gm_command(self, location, line, first_name, second_name):
        self.run_script(
            f"gm in {location}: "
            f"{line.format(first_name, second_name, foes=self.foes, hidden=self.hidden_foes)}"
        )

    @rule(user_name=player_names | st.just("gm"), age=st.integers(0, 3), choice=st.integers(0, 30))
    def use_component(self, user_name, age, choice):
        messages = [
            message for message in self.simulator.get_history(user_name) if message.components
        ][::-1]
        message = messages[min(age, len(messages) - 1)]
        components = [
            item for row in message.components for item in row["components"] if "custom_id" in item
        ]
        if components:
            component = components[choice % len(components)]
            options = [item["value"] for item in component.get("options", ())]
            values = [options[choice % len(options)]] if options else None
            self.runner.run(
                self.simulator.send_custom_id(user_name, component["custom_id"], message, values)
            )

    @rule(location=locations | st.just("#table/cellar"), line=st.sampled_from(SPECTATOR_COMMANDS))
    def check_spectator_changes_nothing(self, location, line):
        def load_games():
            return [record for record in self.load_records().values() if isinstance(record, Game)]

        if (game := self.load_game()) and not game.ended:
            previous_games = load_games()
            self.run_script(f"sam in {location}: {line}")
            assert load_games() == previous_games

    @rule(
        user_name=st.sampled_from(["gm", "ana"]),
        line=st.sampled_from(["/say text:Confidential", "/roll what:'d20 Confidential'"]),
    )
    def write_in_private_thread(self, user_name, line):
        self.run_script(f"{user_name} in {PRIVATE_THREAD}: {line}")

    @rule(undo_count=st.integers(0, 3), redo_count=st.integers(0, 1))
    def check_erasure_is_permanent(self, undo_count, redo_count):
        self.run_script("ana in DM: /me delete", "ana in DM: press Delete my data")
        for line in ["gm: /undo"] * undo_count + ["gm: /redo"] * redo_count:
            result = self.run_script(line)
            if result.buttons and not result.public_text:  # It offers an earlier change.
                self.run_script(f'gm: press "{result.buttons[0]}"')
        erased_pattern = f"Mira|{self.simulator.get_id('ana')}"
        dump_lines = dump_database(self.simulator).splitlines()
        assert not "\n".join(line for line in dump_lines if re.search(erased_pattern, line))
        self.run_script(f"ana: /character create name:Mira build:'{self.build}'")

    @rule()
    def check_spectator_erasure_keeps_undo_history(self):
        previous_entry_ids = self.list_undoable_entry_ids()
        self.run_script(
            "sam: /roll what:d6", "sam in DM: /me delete", "sam in DM: press Delete my data"
        )
        assert set(previous_entry_ids) <= set(self.list_undoable_entry_ids())

    @rule(
        line=st.sampled_from(GM_COMMANDS),
        other_lines=st.sampled_from(OVERLAPPING_COMMANDS),
        is_gm_first=st.booleans(),
    )
    def run_overlapping_commands(self, line, other_lines, is_gm_first):
        *setup_lines, other_line = other_lines
        for setup_line in setup_lines:
            self.run_script(setup_line)
        gm_line = f"gm: {line.format('Mira', 'Ogre', foes=self.foes, hidden=self.hidden_foes)}"
        lines = (gm_line, other_line) if is_gm_first else (other_line, gm_line)
        self.runner.run(self.simulator.run_concurrently(*lines))

    @rule(is_replaced=st.booleans())
    def check_ended_game_is_exportable(self, is_replaced):
        if not (game := self.load_game()) or game.ended:
            return
        # The GM may have deleted the post with its Delete button, or with /me delete.
        is_post_stored = "Prologue" in dump_database(self.simulator)
        self.run_script("gm: /game end")
        if is_replaced:
            self.run_script(f"cat: /game start system:{self.system}")
        result = self.run_script(
            f"ben: /history game:'{game.name}'", f"ben: /game export game:'{game.name}'"
        )
        assert result.files
        assert (b"Prologue" in b"".join(result.files.values())) == is_post_stored
        if is_replaced:
            self.run_script("cat: /undo")
        self.run_script("gm: /undo")

    @rule(line=st.sampled_from(["wait 11m", "wait 19h", "wait 2d", "restart", "restart 3d"]))
    def advance_time(self, line):
        self.run_script(line)

    @rule(line=st.sampled_from(GM_COMMANDS[:-2]), first_name=target_names, second_name=target_names)
    def check_undo_restores_state(self, line, first_name, second_name):
        def load_undoable_records():
            return {
                record_id: record
                for record_id, record in self.load_records().items()
                if record.undoable
            }

        def count_snapshots():
            with closing(sqlite3.connect(self.simulator.database_path)) as connection:
                return connection.execute(
                    "SELECT COUNT(snapshot) FROM log WHERE undone = 0"
                ).fetchone()[0]

        previous_records, previous_snapshot_count = load_undoable_records(), count_snapshots()
        self.run_gm_command("#table", line, first_name, second_name)
        # The command succeeded, and no timer changed the state after it.
        if count_snapshots() == previous_snapshot_count + 1:
            self.run_script("gm: /undo")
            assert (
                count_snapshots() > previous_snapshot_count
                or load_undoable_records() == previous_records
            )

    @invariant()
    def check_encounter_consistency(self):
        records = self.load_records()
        encounters = [record for record in records.values() if isinstance(record, Encounter)]
        membership_counts = Counter(
            member_id for encounter in encounters for member_id in encounter.order
        )
        assert set(membership_counts.values()) <= {1}
        for encounter in encounters:
            assert (
                {*encounter.active_ids, *encounter.acted_ids}
                <= set(encounter.order)
                == set(encounter.initiative)
            )
            # An undo into an erased character's turn leaves the next step to the GM.
            assert (
                encounter.active_ids
                or encounter.decided
                or self.is_last_entry_an_undo(encounter.channel_id)
            )
            assert all(
                records[member_id].game_id == encounter.game_id for member_id in encounter.order
            )
        for creature in (record for record in records.values() if isinstance(record, Creature)):
            assert all(
                0 <= wound_count <= creature.wound_limit for wound_count in creature.wounds.values()
            )
            assert not isinstance(creature, Foe) or creature.id in membership_counts

    @invariant()
    def check_secrets_are_hidden(self):
        if len(self.simulator.steps) > 5:
            visible_text = self.simulator.get_text_seen_by(
                "ben", excluded_location=PRIVATE_THREAD
            ).replace("Elsewhere begins", "")
            revealed = ("Lurker",) if "appears" in visible_text else ()
            assert not [
                secret for secret in SECRETS if secret in visible_text and secret not in revealed
            ]


TestGameStateMachine = GameStateMachine.TestCase
TestGameStateMachine.settings = settings(
    max_examples=int(os.environ.get("STATEFUL_EXAMPLES", "25")),
    stateful_step_count=50,
    derandomize="STATEFUL_EXAMPLES" not in os.environ,
    deadline=None,
    database=None,
    phases=[Phase.generate],  # A failure prints its transcript, and shrinking takes minutes.
    suppress_health_check=list(HealthCheck),
)
