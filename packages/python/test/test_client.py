import asyncio
import contextlib
import random
import time
from datetime import date
from decimal import Decimal
from http import HTTPStatus

import httpx
import pytest
import shop

from secondkey import Action, AsyncSecondkey, NoEffect, Secondkey, SecondkeyError, approval_id, call_key, gate
from secondkey._api import EventReader, Patience

LARGE = {"order": "A", "amount": 300}
SMALL = {"order": "A", "amount": 5}


def pay(args):
    return shop.issue_refund(**args)


def test_remember_list_and_revoke(team):
    def run(key):
        context = {"run_id": "run", "workspace": "/app"}
        return team.agent.propose("run_tests", {}, key=key, context=context, wait=9, until="pending")

    team.reviewer.vote(run("first"), "approve", remember=True)
    [cover] = run("second").covered_by
    [remembered] = team.reviewer.remembered()
    assert (remembered.id, remembered.used, remembered.value) == (cover["id"], 1, "run")
    team.reviewer.revoke(remembered.id)
    assert run("third").status == "pending"


def test_many_votes_and_filters(team):
    first, second = (
        team.agent.propose("issue_refund", LARGE, key=run, context={"run_id": run}, wait=10, until="pending")
        for run in ("one", "two")
    )
    team.agent.cancel(second.id)
    counted, refused = team.reviewer.vote_many([first, second], "reject", comment="not today")
    assert (counted.status, refused.code) == ("rejected", "not_pending")
    assert [each.id for each in team.reviewer.list(run_id="one", since="2020-01-01").items] == [first.id]


def test_propose_list_vote_and_cancel(team):
    context = {"on_behalf_of": "ann", "evidence": {"snake_case": 1}}
    action = team.agent.propose("issue_refund", LARGE, key="k", context=context, wait=9, until="pending")
    assert action.context == {"onBehalfOf": "ann", "evidence": {"snake_case": 1}}
    assert team.reviewer.list(status=["pending", "approved"], awaiting="me").items == [action]
    edited = team.reviewer.vote(action, "edit", args={**LARGE, "amount": 100})
    assert team.agent.wait(action.id).id == edited.id
    assert team.agent.cancel(edited.id).status == "cancelled"
    assert {tool.name: tool.run_by for tool in team.agent.tools()}["issue_refund"] == "agent"
    with pytest.raises(SecondkeyError) as late:
        team.reviewer.vote(action, "approve")
    assert (late.value.status, late.value.code) == (409, "not_pending")


def test_an_action_names_its_agents_owner(team):
    action = team.agent.propose("issue_refund", LARGE, key="k")
    assert action.owner is None
    assert Action.from_json({**action.raw, "owner": "dana"}).owner == "dana"


def test_fields_from_a_later_release_are_ignored(team):
    action = team.agent.propose("issue_refund", LARGE, key="k")
    assert Action.from_json({**action.raw, "new": 1, "raw": 2}) == action


def test_check_runs_nothing_and_a_key_names_one_call(team):
    assert team.agent.check("issue_refund", SMALL, key="k").status == "approved"
    assert team.agent.perform("issue_refund", LARGE, key="k", run=pay).status == "refused"
    assert team.effects == []


@pytest.mark.parametrize(
    ("args", "options", "cause"),
    [
        ({"amount": float("nan")}, {}, "JSON"),
        ({"amount": Decimal(5)}, {}, "Decimal"),
        ({"order": "\ud800"}, {}, "surrogate"),
        ({"amount": 2**60}, {}, "number"),
        ([], {}, "args"),
        (SMALL, {"key": "é\n"}, "call_key"),
        (SMALL, {"context": {"on_behalf": "ann"}}, "onBehalf"),
    ],
)
def test_bad_input_is_refused_with_its_cause(team, args, options, cause):
    outcome = team.agent.perform("issue_refund", args, run=pay, **{"key": "k", **options})
    assert (outcome.status, team.effects) == ("refused", [])
    assert cause in outcome.message


def test_lost_answers_are_asked_for_again_with_one_effect(team):
    answered = set()

    def lose_the_first(response):
        if (path := response.request.url.path) not in answered:
            answered.add(path)
            response.read()
            raise httpx.ReadError("lost")

    with Secondkey(event_hooks={"response": [lose_the_first]}) as client:
        assert client.perform("issue_refund", SMALL, key="k", run=pay).for_model() == "refunded 5"
    assert (len(answered), team.effects) == (2, ["A 5"])


def test_a_retry_waits_as_long_as_the_gate_asks():
    busy = httpx.Response(429, headers={"retry-after": "3"}, json={"code": "rate_limited", "detail": "Busy."})
    assert Patience(10).delay_after(busy) == 3
    with pytest.raises(SecondkeyError, match="Busy"):
        Patience(2).delay_after(busy)


def test_the_result_is_kept_when_the_report_cannot_be_sent(team):
    def cut(request):
        if request.url.path.endswith("/result"):
            raise httpx.ConnectError("down")

    with Secondkey(retry_for=0, event_hooks={"request": [cut]}) as client:
        outcome = client.perform("issue_refund", SMALL, key="k", run=pay)
    assert (outcome.status, outcome.result) == ("executed", "refunded 5")
    began = time.monotonic()
    assert team.agent.perform("issue_refund", SMALL, key="k", run=pay, wait=0).status == "executing"
    assert time.monotonic() - began < 100  # The default wait is 300 s.
    assert team.effects == ["A 5"]


@pytest.mark.parametrize(
    "result", ["\0", "x" * 3_000_000, 2**60, float("inf"), {(1, 2): Decimal(3)}], ids=type
)
def test_a_result_that_json_cannot_hold_still_ends_the_action(team, result):
    outcome = team.agent.perform("get_order", {}, key="k", run=lambda _: result)
    assert (outcome.result, outcome.action.status) == (result, "executed")


def test_a_halt_holds_the_call_until_it_is_lifted(team):
    headers = {"authorization": f"Bearer {team.add('boss', 'person', 'admin')}"}
    with httpx.Client(base_url=team.url, headers=headers) as boss:
        halt = boss.post("/v1/halts", json={"reason": "a drill"}).json()
        held = team.agent.perform("issue_refund", SMALL, key="k", run=pay, wait=0.2)
        assert (held.status, team.effects) == ("approved", [])
        boss.delete(f"/v1/halts/{halt['id']}").raise_for_status()
    assert team.agent.perform("issue_refund", SMALL, key="k", run=pay).status == "executed"


def test_the_decorator_runs_the_sealed_arguments_once(team, background):
    @gate("issue_refund", wait=30, context=lambda: {"model": "m"})
    def refund(order, amount):
        return shop.issue_refund(order, amount), approval_id()

    racers = [background(refund, "k", "A", amount=300) for _ in range(4)]
    edited = team.reviewer.vote(team.pending()["A"], "edit", args={**LARGE, "amount": 120})
    assert [list(racer.result().result) for racer in racers] == [["refunded 120", edited.id]] * 4
    assert (team.effects, approval_id(), edited.context) == (["A 120"], None, {"model": "m"})


def test_an_argument_keeps_its_type_or_is_refused(team):
    @gate("get_order")
    def look(**args):
        return repr(args)

    given = {"price": 5.0, "size": (2, 3), "rooms": {1: [HTTPStatus.OK]}}
    assert look("k1", **given).result == repr(given)
    assert look("k2", at=date(2030, 1, 1)).status == "refused"


def test_the_decorator_on_an_async_function(team):
    @gate("issue_refund")
    async def refund(order, amount):
        if order == "closed":
            raise NoEffect("the order is closed")
        return shop.issue_refund(order, amount)

    assert asyncio.run(refund("k1", "A", 5)).for_model() == "refunded 5"
    failed = asyncio.run(refund("k2", "closed", 5))
    assert (failed.action.status, failed.result) == ("failed", {"error": "the order is closed"})


def test_the_blocking_client_does_not_report_a_coroutine_as_run(team):
    assert team.agent.perform("get_order", {}, key="k", run=asyncio.sleep).status == "failed"


@pytest.mark.parametrize("function", [lambda *amounts: 0, lambda amount, /: 0, lambda: (yield)])
def test_the_decorator_refuses_what_it_cannot_show_or_wait_for(team, function):
    with pytest.raises(TypeError, match="issue_refund"):
        gate("issue_refund")(function)


def test_events_on_both_clients(team):
    args = {"order": "a\u2028é", "amount": 300}
    action = team.agent.check("issue_refund", args, key="k").action
    with contextlib.closing(team.agent.events(after="0")) as events:
        first = next(event for event in events if event.action.status == "pending")
    assert first.action.args == args
    team.reviewer.vote(action, "reject")

    async def carry_on():
        async with AsyncSecondkey() as client, contextlib.aclosing(client.events(after=first.id)) as events:
            return await anext(events)

    assert asyncio.run(carry_on()).action.status == "rejected"
    with pytest.raises(SecondkeyError, match="token"):
        next(Secondkey(token="wrong").events())


def test_events_are_the_same_wherever_the_stream_is_cut():
    stream = "".join(
        f': ping\n\nid: {n}\nevent: action\ndata: {{"message": "é\u2028"}}\n\n' for n in "123"
    ).encode()
    for seed in range(200):
        cuts = sorted(random.Random(seed).sample(range(len(stream)), 12))
        reader = EventReader(None, 0)
        events = [e for a, b in zip([0, *cuts], [*cuts, None], strict=True) for e in reader.feed(stream[a:b])]
        assert [(event.id, event.action.message) for event in events] == [(n, "é\u2028") for n in "123"]


def test_call_keys_are_those_of_the_typescript_sdk():
    assert call_key("run-1", "é\n") == "dd63ab60be07f205d2065bba1f05a997a458ab4e5ad34f129d996a335ae03c56"
    assert call_key("a", "bc") != call_key("ab", "c")
