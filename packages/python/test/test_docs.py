"""Runs the manual's samples as they are written, with a scripted `model` and a reviewer who approves."""

import ast
import asyncio
import importlib
import os
import re
import subprocess
import sys

import pytest
import shop
from conftest import ROOT

CALLS = [shop.refund("A", 300)]
MODELS = {
    "langchain": lambda module: module.Model(calls=CALLS),
    "openai_agents": lambda module: module.clerk(CALLS).model,
    "agent_framework": lambda module: module.Model(CALLS),
    "haystack": lambda module: module.model(CALLS),
}
SECTIONS = {
    "langchain": "LangChain",
    "openai_agents": "OpenAI Agents",
    "agent_framework": "Microsoft Agent Framework",
    "haystack": "Haystack",
}


def samples(heading):
    page = (ROOT / "docs/integrations/python.md").read_text()
    section = page.split(f"\n## {heading}\n")[1].split("\n## ")[0]
    return re.findall(r"```python\n(.*?)```", section, re.S)


def execute(sample, names):
    if coroutine := eval(compile(sample, "sample", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT), names):
        asyncio.run(coroutine)


@pytest.mark.parametrize("sample", samples("The client"), ids=lambda sample: sample.split("\n")[0])
def test_the_client_page(team, background, capsys, sample):
    background(lambda: team.reviewer.vote(team.pending()["A"], "approve"))
    execute(sample, {"issue_refund": shop.issue_refund})
    assert "refunded 300" in capsys.readouterr().out
    assert team.effects == ["A 300"]


@pytest.mark.parametrize("name", MODELS)
def test_an_adapter_page(team, capsys, monkeypatch, tmp_path, name):
    monkeypatch.chdir(tmp_path)
    model = MODELS[name](importlib.import_module(f"frameworks.{name}"))
    names = {"issue_refund": shop.issue_refund, "model": model}
    pause, resume = samples(SECTIONS[name])
    execute(pause, names)
    team.reviewer.vote(team.pending()["A"], "approve")
    execute(resume, names)
    assert "refunded 300" in capsys.readouterr().out
    assert team.effects == ["A 300"]


def test_the_installed_package_needs_no_extra(team, tmp_path):
    target = tmp_path / "installed"
    install = ["pip", "install", "--quiet", "--python", sys.executable, "--target", target]
    subprocess.run([os.environ["UV"], *install, ROOT / "packages/python"], check=True)
    program = (
        "import secondkey; print(secondkey.Secondkey().perform('get_order', {}, key='k', run=str).status)"
    )
    env = {**os.environ, "PYTHONPATH": str(target)}
    assert subprocess.check_output([sys.executable, "-Sc", program], env=env, cwd=tmp_path) == b"executed\n"
    assert (target / "secondkey/py.typed").exists()
