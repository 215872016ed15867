"""Serve Discord's HTTP API from the simulated backend."""

import asyncio
import io
import json
import time
from dataclasses import dataclass
from fnmatch import fnmatch

import discord
from aiohttp import web
from simcord import BackendError

TOKEN = "loopback.not-a-real.token"


@dataclass
class InjectedFault:
    method: str
    path: str
    status: int
    code: int
    remaining_count: int
    apply_request: bool
    retry_after: float
    is_global: bool


class MockHttpApi:
    def __init__(self, backend, gateway):
        self.backend, self.gateway = backend, gateway
        self.faults = []
        self.delay_seconds = 0
        self.upload_delay_seconds = 0
        """The additional delay of a request that has files."""
        self.request_log = []
        """The (method, path, status) of every request, including failed requests."""
        self.last_request_at = 0

    def inject_fault(
        self,
        method,
        path,
        status,
        *,
        code=0,
        count=1,
        apply_request=False,
        retry_after=0.05,
        is_global=False,
    ):
        """Respond with `status` to the next `count` requests matching `method` and `path`.

        `path` is a glob, such as "/interactions/*". With `apply_request`, the request takes effect
        and only its response is replaced.
        """
        self.faults.append(
            InjectedFault(method, path, status, code, count, apply_request, retry_after, is_global)
        )

    async def handle_request(self, request):
        path = "/" + request.match_info["path"]
        body, files = await _read_body_and_files(request)
        await asyncio.sleep(self.delay_seconds + (self.upload_delay_seconds if files else 0))
        try:
            response = self._build_response(request, path, body, files)
        except BackendError as error:
            response = _create_json_response(error.to_json(), error.status)
        self.request_log.append((request.method, path, response.status))
        self.last_request_at = time.monotonic()
        return response

    def _build_response(self, request, path, body, files):
        has_own_token = path.startswith(("/interactions/", "/webhooks/"))
        if not has_own_token and request.headers.get("Authorization") != f"Bot {TOKEN}":
            raise BackendError(401, 0, "401: Unauthorized")
        if path == "/gateway/bot":
            return _create_json_response(self.gateway.description())
        fault = self._take_matching_fault(request.method, path)
        if fault is None or fault.apply_request:
            query = dict(request.query)
            response_body = self.backend.handle_request(
                request.method, path, json=body, params=query, files=files
            )
        if fault:
            error = {
                "message": "Injected",
                "code": fault.code,
                "retry_after": fault.retry_after,
                "global": fault.is_global,
            }
            return _create_json_response(error, fault.status)
        return (
            web.Response(status=204)
            if response_body is None
            else _create_json_response(response_body)
        )

    def _take_matching_fault(self, method, path):
        for fault in self.faults:
            if (
                fault.remaining_count
                and fault.method in (method, "*")
                and fnmatch(path, fault.path)
            ):
                fault.remaining_count -= 1
                return fault
        return None


async def _read_body_and_files(request):
    if request.content_type != "multipart/form-data":
        return json.loads(await request.text() or "null"), []
    form = dict(await request.post())
    body = json.loads(form.pop("payload_json"))
    return body, [
        discord.File(io.BytesIO(part.file.read()), part.filename) for part in form.values()
    ]


def _create_json_response(body, status=200):
    # discord.py requires this exact content type, with no charset, and treats a 429 without a Via
    # header as a ban.
    headers = {"Content-Type": "application/json", "Via": "1.1 loopback"}
    return web.Response(body=json.dumps(body).encode(), status=status, headers=headers)
