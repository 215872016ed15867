"""Convert a link to a Discord attachment to the form that does not expire."""

import re

_SIGNED_URL_PATTERN = re.compile(
    r"(https://(?:cdn|media)\.discordapp\.(?:com|net)/attachments/[^?]+)\?.*", re.IGNORECASE
)


def remove_url_signature(url: str) -> str:
    """Return `url` without its query if it is a Discord attachment's, and otherwise unchanged.

    Discord signs such a URL afresh whenever it is used as an embed's image or a webhook's avatar.
    """
    url_match = _SIGNED_URL_PATTERN.fullmatch(url)
    return url_match[1] if url_match else url
