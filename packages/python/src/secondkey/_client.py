"""The blocking and the async client: the same flows, under two drivers."""

import asyncio
import os
import re
import time
from collections.abc import AsyncIterator, Callable, Coroutine, Iterator
from functools import cache, cached_property, wraps
from typing import Any, Concatenate, ParamSpec, Self, TypeVar

import httpx

from . import _calls
from ._api import Api, EventReader
from ._flow import Flow, drive, drive_async
from ._models import Event

P = ParamSpec("P")
T = TypeVar("T")

# Reading the certificate store takes longer than a call, so clients share one reading.
_default_tls = cache(httpx.create_ssl_context)


class Client:
    """Either client can drive a flow either way, so adapters take both."""

    def __init__(
        self, url: str | None = None, token: str | None = None, *, retry_for: float = 10, **http: Any
    ) -> None:
        """`url` and `token` default to SECONDKEY_URL and SECONDKEY_TOKEN.

        A request is retried through `retry_for` seconds of outage. `http`, such as `verify`, goes to httpx.
        """
        url = (url or os.environ.get("SECONDKEY_URL", "")).strip()
        token = (token or os.environ.get("SECONDKEY_TOKEN", "")).strip()
        if not re.match(r"https?://[^/]", url):
            raise ValueError("Pass url or set SECONDKEY_URL: the gate's address, from http:// or https://.")
        if not re.fullmatch(r"[!-~]+", token):
            raise ValueError("Pass token or set SECONDKEY_TOKEN: a token as the gate issued it.")
        self._api = Api(retry_for)
        headers = {**http.pop("headers", {}), "authorization": f"Bearer {token}"}
        self._options = {"verify": _default_tls(), **http, "base_url": url, "headers": headers}

    # Each waiting call holds a connection, so there is no cap on them.
    @cached_property
    def _http(self) -> httpx.Client:
        limits = httpx.Limits(max_connections=None, max_keepalive_connections=20)
        return httpx.Client(**{"limits": limits, **self._options})

    @cached_property
    def _async_http(self) -> httpx.AsyncClient:
        # A kept connection belongs to one event loop, and `asyncio.run` makes a new loop each time.
        limits = httpx.Limits(max_connections=None, max_keepalive_connections=0)
        return httpx.AsyncClient(**{"limits": limits, **self._options})

    def _drive(self, flow: Flow[T]) -> T:
        return drive(flow, self._http)

    async def _drive_async(self, flow: Flow[T]) -> T:
        return await drive_async(flow, self._async_http)


def _blocking(flow: Callable[Concatenate[Api, P], Flow[T]]) -> Callable[Concatenate[Client, P], T]:
    @wraps(flow)
    def method(self: Client, /, *args: P.args, **kwargs: P.kwargs) -> T:
        return self._drive(flow(self._api, *args, **kwargs))

    return method


def _async(
    flow: Callable[Concatenate[Api, P], Flow[T]],
) -> Callable[Concatenate[Client, P], Coroutine[Any, Any, T]]:
    @wraps(flow)
    async def method(self: Client, /, *args: P.args, **kwargs: P.kwargs) -> T:
        return await self._drive_async(flow(self._api, *args, **kwargs))

    return method


class Secondkey(Client):
    """The blocking client. Threads may share one."""

    check = _blocking(_calls.check)
    perform = _blocking(_calls.perform)
    propose = _blocking(Api.propose)
    wait = _blocking(Api.wait)
    get = _blocking(Api.get)
    list = _blocking(Api.actions)
    tools = _blocking(Api.tools)
    vote = _blocking(Api.vote)
    vote_many = _blocking(Api.vote_many)
    remembered = _blocking(Api.remembered)
    revoke = _blocking(Api.revoke)
    cancel = _blocking(Api.cancel)
    claim = _blocking(Api.claim)
    report = _blocking(Api.report)

    def events(self, *, after: str | None = None) -> Iterator[Event]:
        """Every change to an action that the caller can see. Reconnects where it left off."""
        reader = EventReader(after, self._api.retry_for)
        while True:
            fault: httpx.Response | httpx.RequestError | None = None
            try:
                with self._http.stream(**reader.request) as response:
                    if response.is_success:
                        reader.opened()
                        for chunk in response.iter_bytes():
                            yield from reader.feed(chunk)
                    else:
                        response.read()
                        fault = response
            except httpx.RequestError as error:
                fault = error
            time.sleep(reader.delay_after(fault))

    def close(self) -> None:
        self._http.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class AsyncSecondkey(Client):
    """The asyncio client. Cancel a task to stop its wait."""

    check = _async(_calls.check)
    perform = _async(_calls.perform)
    propose = _async(Api.propose)
    wait = _async(Api.wait)
    get = _async(Api.get)
    list = _async(Api.actions)
    tools = _async(Api.tools)
    vote = _async(Api.vote)
    vote_many = _async(Api.vote_many)
    remembered = _async(Api.remembered)
    revoke = _async(Api.revoke)
    cancel = _async(Api.cancel)
    claim = _async(Api.claim)
    report = _async(Api.report)

    async def events(self, *, after: str | None = None) -> AsyncIterator[Event]:
        """Every change to an action that the caller can see. Reconnects where it left off."""
        reader = EventReader(after, self._api.retry_for)
        while True:
            fault: httpx.Response | httpx.RequestError | None = None
            try:
                async with self._async_http.stream(**reader.request) as response:
                    if response.is_success:
                        reader.opened()
                        async for chunk in response.aiter_bytes():
                            for event in reader.feed(chunk):
                                yield event
                    else:
                        await response.aread()
                        fault = response
            except httpx.RequestError as error:
                fault = error
            await asyncio.sleep(reader.delay_after(fault))

    async def aclose(self) -> None:
        await self._async_http.aclose()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()
