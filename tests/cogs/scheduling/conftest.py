import pytest


@pytest.fixture(autouse=True)
def reduced_trial_count(monkeypatch):
    monkeypatch.setattr("cogs.autopilot.MAX_TRIAL_COUNT", 30)


@pytest.fixture
async def foe_turn(encounter):
    """Return the simulator in an encounter, on the foes' turn."""
    await encounter.run_script("ana: /done", "ben: /done")
    return encounter
