"""Test the text and serialization of the shared encounter events."""

import pytest

from bot.rules.creatures import CreatureRef
from bot.rules.encounter.events import CreatureDefeated, CreatureRevived, EffectEnded, EffectStarted
from bot.rules.events import deserialize_event

ADA, BO = CreatureRef("a", "Ada"), CreatureRef("b", "Bo")


@pytest.mark.parametrize(
    ("event", "expected"),
    [
        (
            EffectStarted(creatures=(ADA,), effect_name="Held", rounds=2, save="str"),
            "Ada: Held for 2 rounds (str ends it).",
        ),
        (
            EffectStarted(creatures=(ADA, BO), effect_name="Aid", detail=" for 8 hours"),
            "Ada and Bo: Aid for 8 hours.",
        ),
        (EffectEnded(creature=ADA, effect_name="Held"), "Ada: Held ends."),
        (CreatureDefeated(creature=ADA, status="dead"), "Ada is dead."),
        (
            CreatureDefeated(creature=ADA, status="dead", cause="has failed three death saves"),
            "Ada has failed three death saves, and is dead.",
        ),
        (CreatureRevived(creature=ADA, detail="HP 1/9"), "Ada comes round: HP 1/9."),
        (
            CreatureRevived(creature=ADA, is_immediate=True, detail="Death Ward"),
            "Ada stays up: Death Ward.",
        ),
    ],
)
def test_stored_event_formats_its_sentence(event, expected):
    stored_event = deserialize_event(event.model_dump(mode="json"))
    assert stored_event.format_text(is_gm=False) == expected
    assert ADA in stored_event.get_creature_refs()
