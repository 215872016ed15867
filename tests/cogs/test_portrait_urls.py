"""Test that a portrait uploaded to Discord outlives the signature in its link."""

import json

import pytest

CDN_URL = "https://cdn.discordapp.com/attachments/1/2/mira.png"
PROXY_URL = "https://media.discordapp.net/attachments/1/2/mira.png"
SIGNATURE = "?ex=65d903de&is=65c68ede&hm=2481f3&"
OTHER_URL = f"https://example.com/attachments/1/2/mira.png{SIGNATURE}"


@pytest.mark.parametrize("command", ["/sheet", "/say text:Hello"])
@pytest.mark.parametrize(
    ("url", "expected_url"),
    [(CDN_URL + SIGNATURE, CDN_URL), (PROXY_URL + SIGNATURE, PROXY_URL), (OTHER_URL, OTHER_URL)],
)
async def test_only_a_discord_signature_is_removed(party, command, url, expected_url):
    result = await party.run_script(
        f'ana: /character edit field:portrait value:"{url}"', f"ana: {command}"
    )
    assert f'"{expected_url}"' in json.dumps([request.json for request in result.requests])
