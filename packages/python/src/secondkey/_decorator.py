import inspect
from collections.abc import Callable, Coroutine
from functools import wraps
from typing import Any, Concatenate, ParamSpec, Protocol, TypeVar, overload

from ._calls import WAIT_SECONDS, NoEffect, perform
from ._client import Client, Secondkey
from ._flow import Flow
from ._models import Context, Json, Outcome

P = ParamSpec("P")
T = TypeVar("T")


class Decorator(Protocol):
    @overload
    def __call__(  # type: ignore[overload-overlap]
        self, function: Callable[P, Coroutine[Any, Any, T]], /
    ) -> Callable[Concatenate[str, P], Coroutine[Any, Any, Outcome[T]]]: ...

    @overload
    def __call__(self, function: Callable[P, T], /) -> Callable[Concatenate[str, P], Outcome[T]]: ...


def gate(
    tool: str,
    *,
    client: Client | None = None,
    wait: float = WAIT_SECONDS,
    context: Callable[[], Context] | None = None,
) -> Decorator:
    """Gates a function, sync or async. It then takes an idempotency key first, and gives an `Outcome`."""
    if not isinstance(tool, str):
        raise TypeError('Give the name of the tool in the policy: @gate("issue_refund").')
    gate_client = client or Secondkey()

    def decorate(function: Callable[..., Any], /) -> Any:
        signature = inspect.signature(function)
        parameters = list(signature.parameters.values())
        if any(each.kind in (each.POSITIONAL_ONLY, each.VAR_POSITIONAL) for each in parameters):
            raise TypeError(f"Every parameter of {tool} needs a name that a reviewer can see.")
        if inspect.isgeneratorfunction(function) or inspect.isasyncgenfunction(function):
            raise TypeError(f"{tool} is a generator, so it would run after its result had been reported.")

        def run(sealed: Json) -> Any:
            try:
                signature.bind(**sealed)
            except TypeError as error:
                raise NoEffect(f"The approved arguments do not fit the function: {error}") from error
            return function(**sealed)

        def call(key: str, args: tuple[Any, ...], kwargs: Json) -> Flow[Outcome[Any]]:
            signature.bind(*args, **kwargs)
            named = dict(zip(signature.parameters, args, strict=False)) | kwargs
            said = context() if context else None
            return perform(gate_client._api, tool, named, key=key, run=run, context=said, wait=wait)

        def blocking(key: str, /, *args: Any, **kwargs: Any) -> Outcome[Any]:
            return gate_client._drive(call(key, args, kwargs))

        async def awaited(key: str, /, *args: Any, **kwargs: Any) -> Outcome[Any]:
            return await gate_client._drive_async(call(key, args, kwargs))

        return wraps(function)(awaited if inspect.iscoroutinefunction(function) else blocking)

    return decorate
