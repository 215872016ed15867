"""Define a spell."""

from data.mechanics import Power, PowerOption


class Spell(Power):
    level: int
    # Redeclared so that pydantic resolves `PowerOption` in this module.
    options: tuple[PowerOption, ...] = ()
    classes: tuple[str, ...]
    casting_time: str
    range: str
    components: str
    duration: str
