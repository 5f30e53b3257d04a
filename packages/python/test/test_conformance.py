"""What every adapter has to do, with the real framework and a running gate."""

import importlib
import json
import subprocess
import sys
import time
from pathlib import Path

import pytest
from conftest import until
from shop import PICTURE_URL, refund

from secondkey import Secondkey

A = [refund("A", 300)]


@pytest.fixture(params=["langchain", "openai_agents", "agent_framework", "haystack"])
def name(request):
    return request.param


@pytest.fixture
def run(name, team):
    return importlib.import_module(f"frameworks.{name}").run


@pytest.fixture(params=["wait", "pause"])
def start(request, run, background):
    """Starts a run either way, and gives the function that finishes it."""

    def start(calls):
        if request.param == "wait":
            running = background(run, calls, wait=30)
            return lambda: running.result()["told"]
        saved = run(calls, pause=True)["saved"]
        return lambda: run(calls, saved, pause=True)["told"]

    return start


def status(text):
    return json.loads(text)["status"]


def test_approve(team, start):
    finish = start(A)
    action = team.pending()["A"]
    assert (action.args, action.context, team.effects) == (A[0][1], {"runId": "run-1"}, [])
    team.reviewer.vote(action, "approve")
    assert finish() == {"c0": "refunded 300"}
    assert team.effects == ["A 300"]
    assert team.agent.get(action.id).result == "refunded 300"


def test_edit(team, start):
    finish = start(A)
    team.reviewer.vote(team.pending()["A"], "edit", args={"order": "A", "amount": 120}, comment="part only")
    told = json.loads(finish()["c0"])
    assert (told["status"], told["result"]) == ("executed", "refunded 120")
    assert all(word in told["message"] for word in ("300", "120", "part only"))
    assert team.effects == ["A 120"]


@pytest.mark.parametrize("comment", [None, "mind the glare"])
@pytest.mark.parametrize(
    ("tool", "parts"), [("photograph", ["Front", PICTURE_URL]), ("fetch_picture", [PICTURE_URL])]
)
def test_a_picture_stays_a_picture(team, run, tool, parts, comment):
    calls = [[tool, {"order": "A"}]]
    saved = run(calls, pause=True)["saved"]
    team.reviewer.vote(team.pending()["A"], "approve", comment=comment)
    for _first_and_repeat in range(2):
        told = run(calls, saved, pause=True)["told"]["c0"]
        assert told[bool(comment) :] == parts
        assert not comment or comment in json.loads(told[0])["message"]


def test_types_that_json_lacks_run_and_a_long_number_is_kept(team, run):
    args = {"order": "A", "day": "2030-01-02", "amount": "0.10", "tags": ["b", "a"]}
    assert "1234567890123456789" in run([["schedule", args]])["told"]["c0"]
    assert team.effects == ["A 2030-01-02 0.10 ['a', 'b'] 1"]
    (action,) = team.agent.list().items
    assert (action.args, "1234567890123456789" in str(action.result)) == (args, True)


CHECKED = [refund("A", 300, "checked_refund")]


def to_the_end(run, pause):
    """Resumes as often as it takes, since one framework pauses again where another waits."""
    state = {}

    def resume():
        state.update(run(CHECKED, state.get("saved"), pause=pause, wait=30))
        return state.get("told")

    return until(resume, 120)


@pytest.mark.parametrize("pause", [False, True])
def test_a_call_that_is_asked_again_is_followed(team, run, background, pause):
    running = background(to_the_end, run, pause)
    team.approve_stale("A")
    second = team.pending()["A"]
    assert ([each["fact"] for each in second.moved], team.effects) == (["order.paid"], [])
    team.reviewer.vote(second, "approve")
    assert running.result() == run(CHECKED)["told"] == {"c0": "refunded 300"}
    assert team.effects == ["A 300"]


def test_a_fact_that_never_settles_is_named(team, run, background):
    running = background(to_the_end, run, True)
    for _round in range(4):
        team.approve_stale("A")
    told = running.result()["c0"]
    assert (status(told), "order.paid" in told, team.effects) == ("blocked", True, [])


def test_reject(team, start):
    finish = start(A)
    team.reviewer.vote(team.pending()["A"], "reject", comment="looks like fraud")
    told = finish()["c0"]
    assert (status(told), team.effects) == ("rejected", [])
    assert "looks like fraud" in told


@pytest.mark.parametrize("pause", [False, True])
def test_block(team, run, pause):
    unknown_argument = ["issue_refund", {"order": "A", "amount": 5, "to": "me"}]
    calls = [
        refund("A", 900),
        refund("A", "5"),
        refund("A", -5),
        refund("A", 5, "unlisted"),
        unknown_argument,
    ]
    told = run(calls, pause=pause)["told"]
    assert [status(text) for text in told.values()] == ["blocked"] * 5
    assert "over the hard limit" in told["c0"]
    assert team.effects == []


def test_expire(team, run):
    assert status(run([refund("urgent", 300)], wait=30)["told"]["c0"]) == "expired"
    assert team.effects == []


def test_resume_in_a_new_process(team, run, name):
    saved = run(A, pause=True)["saved"]
    team.reviewer.vote(team.pending()["A"], "approve")
    command = [sys.executable, "-m", "frameworks"]
    job = json.dumps([name, A, saved])
    output = subprocess.check_output(command, input=job, text=True, cwd=Path(__file__).parent)
    assert json.loads(output) == {"told": {"c0": "refunded 300"}}
    assert team.effects == ["A 300"]


def test_a_resume_raced_and_replayed_has_one_effect(team, run, background):
    saved = run(A, pause=True)["saved"]
    team.reviewer.vote(team.pending()["A"], "approve")
    racers = [background(run, A, saved, pause=True) for _ in range(4)]
    ends = [*(racer.result() for racer in racers), run(A, saved, pause=True)]
    assert ends == [{"told": {"c0": "refunded 300"}}] * 5
    assert team.effects == ["A 300"]


def test_two_steps_with_one_call_id_are_two_calls(team, run):
    first = run(A, pause=True, steps=2)["saved"]
    team.reviewer.vote(team.pending()["A"], "approve")
    second = run(A, first, pause=True, steps=2)["saved"]
    assert team.effects == ["A 300"]
    team.reviewer.vote(team.pending()["A"], "approve")
    for saved in (second, second, first):
        run(A, saved, pause=True, steps=2)
    assert (team.effects, len(team.agent.list().items)) == (["A 300"] * 2, 2)


def test_a_resume_approves_nothing(team, run):
    saved = run(A, run(A, pause=True)["saved"], pause=True)["saved"]
    assert team.effects == []
    team.reviewer.vote(team.pending()["A"], "approve")
    assert run(A, saved, pause=True) == {"told": {"c0": "refunded 300"}}


def test_nobody_answers(team, run):
    began = time.monotonic()
    assert status(run(A, wait=0.5)["told"]["c0"]) == "pending"
    assert time.monotonic() - began < 100  # The default wait is 300 s.
    assert team.effects == []


def test_policy_cannot_reach_its_facts(team, run):
    assert status(run([refund("A", 5, "unchecked_refund")])["told"]["c0"]) == "blocked"
    assert team.effects == []


@pytest.mark.parametrize("pause", [False, True])
def test_the_port_is_closed(team, run, closed_url, pause):
    client = Secondkey(closed_url, team.token, retry_for=0.1)
    assert status(run([refund("A", 5)], client=client, pause=pause)["told"]["c0"]) == "unavailable"
    assert team.effects == []


SEVERAL = [refund("A", 100), refund("B", 200), refund("C", 300), ["get_order", {"order": "A"}]]


def assert_all_four_ended(team, told):
    assert status(told.pop("c1")) == "rejected"
    assert told == {"c0": "refunded 100", "c2": "refunded 300", "c3": "paid 900"}
    assert team.effects == ["A 100", "C 300"]


def test_several_calls_in_one_turn(team, start):
    finish = start(SEVERAL)
    pending = team.pending(3)
    assert sorted(pending) == ["A", "B", "C"]
    for order, decision in [("C", "approve"), ("B", "reject"), ("A", "approve")]:
        team.reviewer.vote(pending[order], decision)
    assert_all_four_ended(team, finish())


def test_several_calls_resumed_after_each_vote(team, run):
    state = run(SEVERAL, pause=True)
    pending = team.pending(3)
    for order, decision in [("C", "approve"), ("B", "reject"), ("A", "approve")]:
        team.reviewer.vote(pending[order], decision)
        state = run(SEVERAL, state["saved"], pause=True)
    assert_all_four_ended(team, state["told"])


def test_an_error_in_the_tool_is_unknown(team, run):
    told = run([refund("A", 5, "crash")])["told"]["c0"]
    assert status(told) == "unknown"
    assert "connection reset" in told
    assert [action.status for action in team.agent.list().items] == ["unknown"]


def test_a_sub_agent_waits_for_approval(team, run, background):
    running = background(run, A, nested=True, pause=True, wait=30)
    action = team.pending()["A"]
    assert (action.context, team.effects) == ({"runId": "run-1"}, [])
    team.reviewer.vote(action, "approve")
    assert "refunded 300" in running.result()["told"]["c0"]
    assert team.effects == ["A 300"]
