"""Effect and attack details keep the keys that release 0.1.0 stored, and gain none."""

import pytest

from bot.rules.creatures import Effect
from bot.rules.details import AttackDetails, EffectDetails

POWER_EFFECT_KEYS = {
    "from": "Bless",
    "rules": "{}",
    "names": {"DC": 13},
    "tags": ["magical", "spell"],
    "rounds": None,
    "concentration": False,
    "harmful": False,
}
ATTACK_KEYS = {
    "name": "Rapier",
    "step": "{}",
    "slot": 0,
    "rounds": None,
    "tags": ["attack"],
    "concentration": False,
    "armed": None,
    "decoy": False,
}


@pytest.mark.parametrize(
    ("model", "stored_details"),
    [
        (EffectDetails, {}),
        (EffectDetails, {"level": 2}),
        (EffectDetails, POWER_EFFECT_KEYS),
        (EffectDetails, POWER_EFFECT_KEYS | {"form": "wolf", "keeps_mind": False, "action": "a1"}),
        (EffectDetails, POWER_EFFECT_KEYS | {"contested": True, "damage_rolls": []}),
        (EffectDetails, POWER_EFFECT_KEYS | {"used": 1, "lost": 0, "passed": 1, "failed": 2}),
        (AttackDetails, {}),
        (AttackDetails, ATTACK_KEYS),
        (AttackDetails, ATTACK_KEYS | {"armed": "martial-arts", "blow": "abc123"}),
    ],
)
def test_stored_details_round_trip_with_the_same_keys(model, stored_details):
    assert model.model_validate(stored_details).model_dump(mode="json") == stored_details


def test_an_assigned_field_is_stored():
    effect = Effect(name="Mirror Image")
    effect.details.lost_decoy_count += 1
    assert '"details":{"lost":1}' in effect.model_dump_json()
