"""`pytest --stator-chaos`: reruns each test that passes, once for each fault that fits a call.

A test's reruns come between its teardown and that of its class, module and session. A database that
outlives the test is put back before each, and afterwards is as the first run left it.
"""

from __future__ import annotations

import contextlib
import functools
import inspect
import os
import shlex
from collections import Counter
from collections.abc import Generator, Iterator
from typing import Any, TypedDict
from unittest import mock

import pytest
from _pytest.runner import runtestprotocol
from botocore.parsers import JSONParser

from statordb import _clock
from statordb._chaos import Run, Strike
from statordb._database import Database

_SHOWN_CHARACTERS = 400
_SHOWN_PLACES = 3


class _Verdict(TypedDict):
    """What became of one test's reruns."""

    tally: dict[str, int]
    findings: dict[str, str]  # The report of each.
    excused: list[str]


class Chaos:
    def __init__(self, only: Strike | None) -> None:
        self._only = only
        self._tally: Counter[str] = Counter()
        self._reports: dict[str, list[str]] = {}  # By finding, one for each test that it broke.
        self._excused: Counter[str] = Counter()

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self) -> Generator[None, None, None]:
        run = Database._watcher
        if run:
            run.is_in_test = True
        try:
            return (yield)
        finally:
            if run:
                run.is_in_test = False

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_protocol(self, item: pytest.Item, nextitem: pytest.Item | None) -> bool:
        item.ihook.pytest_runtest_logstart(nodeid=item.nodeid, location=item.location)
        run, reports = _run(item, self._only)
        if self._only and _passed(reports) and not run.has_struck:
            reports[1].outcome = "failed"
            reports[1].longrepr = f"--stator-fault: the test made no call {self._only.number}"
        if self._only is None and _passed(reports):
            verdict, call = _rerun(item, run), reports[1]
            call.stator_chaos = verdict  # type: ignore[attr-defined]
            if verdict["findings"]:
                call.outcome, call.longrepr = "failed", "\n\n".join(verdict["findings"].values())
        ending = pytest.CallInfo.from_call(
            lambda: item.session._setupstate.teardown_exact(nextitem), "teardown"
        )
        if ending.excinfo:
            reports[-1] = pytest.TestReport.from_item_and_call(item, ending)
        for report in reports:
            item.ihook.pytest_runtest_logreport(report=report)
        item.ihook.pytest_runtest_logfinish(nodeid=item.nodeid, location=item.location)
        return True

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        """Under xdist, this is how a worker's counts reach the summary."""
        verdict: _Verdict | None = getattr(report, "stator_chaos", None)
        if verdict:
            self._tally.update(verdict["tally"])
            self._excused.update(verdict["excused"])
            for finding, text in verdict["findings"].items():
                self._reports.setdefault(finding, []).append(text)

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_terminal_summary(self, terminalreporter: Any) -> Generator[None, None, None]:
        """Comes after pytest's list of failed tests, where one finding may fill a screen."""
        yield
        if not self._only:
            self._summarise(terminalreporter)

    def _summarise(self, terminalreporter: Any) -> None:
        tally = self._tally
        terminalreporter.section("Stator chaos")
        terminalreporter.line(
            f"Faults tried: {tally['tried']}, in tests: {tally['tests']}. "
            f"Faults that broke a test: {sum(map(len, self._reports.values()))}."
        )
        if self._reports:
            terminalreporter.line(
                f"Findings: {len(self._reports)}, with the tests that each broke:"
            )
        for finding, texts in sorted(self._reports.items(), key=lambda each: -len(each[1])):
            terminalreporter.line(f"{len(texts):5}  {finding}", red=True)
            terminalreporter.line("     " + texts[0].splitlines()[-1])
        if self._excused:
            terminalreporter.line("Not counted, as the code only passed on the test's own write:")
        for finding, tests in self._excused.most_common():
            terminalreporter.line(f"{tests:5}  {finding}")
        if tally["unrepeatable"]:
            count = tally["unrepeatable"]
            terminalreporter.line(f"Tests not judged, as a plain rerun fails too: {count}.")
        if not tally["tried"]:
            terminalreporter.line(
                "Nothing was tested. Chaos needs calls on items, under the `stator` fixture or "
                "mock_dynamodb, or through a Database's client.",
                yellow=True,
            )


def _rerun(item: pytest.Item, first: Run) -> _Verdict:
    accepted = {fault for mark in item.iter_markers("stator_accepts") for fault in mark.args}
    fitting = [] if first.has_own_plans else first.strikes()
    strikes = [strike for strike in fitting if strike.fault not in accepted]
    findings: dict[str, str] = {}
    excused: set[str] = set()
    tally = {"tests": int(bool(strikes)), "tried": 0}

    def attempt(strike: Strike | None) -> pytest.TestReport | None:
        """Gives the report of a failure."""
        with _put_back(item, first):
            run, reports = _run(item, strike)
        is_fair = run.is_fair or strike is None
        return next((report for report in reports if report.failed and is_fair), None)

    for strike in strikes:
        if strike.finding in findings:
            continue
        tally["tried"] += 1
        if not attempt(strike):
            continue
        if attempt(None):
            return {"tally": {"unrepeatable": 1}, "findings": {}, "excused": []}
        failure = attempt(strike)  # A test that fails now and then by itself is not blamed.
        if failure and strike.is_passed_on(item.config.rootpath):
            excused.add(strike.finding)
        elif failure:
            findings[strike.finding] = _describe(item, strike, failure)
    return {"tally": tally, "findings": findings, "excused": sorted(excused)}


def _run(item: pytest.Item, strike: Strike | None) -> tuple[Run, list[pytest.TestReport]]:
    """Leaves the fixtures of the class, the module and the session standing."""
    test = getattr(inspect.unwrap(getattr(item, "function", _run)), "__code__", None)
    run = Database._watcher = Run(test, item.config.rootpath, strike)
    try:
        with contextlib.ExitStack() as stack:
            if strike:
                stack.enter_context(_clock.skipping_sleeps(run.is_backing_off))
            if strike and strike.fault in ("ShortPage", "PartialBatch"):
                parse = functools.partial(run.parse, JSONParser._handle_json_body)
                stack.enter_context(
                    mock.patch.object(JSONParser, "_handle_json_body", lambda *given: parse(*given))
                )
            return run, runtestprotocol(item, log=False, nextitem=item.parent)  # type: ignore[arg-type]
    finally:
        Database._watcher = None


@contextlib.contextmanager
def _put_back(item: pytest.Item, first: Run) -> Iterator[None]:
    """Makes the test's instance and databases as they were for its first run."""
    if getattr(item, "cls", None):
        vars(item).pop("_instance", None)
        vars(item)["_obj"] = None
    item._report_sections.clear()
    latest = {database: database._native for database in first.earlier or {}}
    for database, native in (first.earlier or {}).items():
        database._native = native.fork(_clock.now())
    try:
        yield
    finally:
        for database, native in latest.items():
            database._native = native


def _passed(reports: list[pytest.TestReport]) -> bool:
    return all(report.passed and not hasattr(report, "wasxfail") for report in reports)


def _describe(item: pytest.Item, strike: Strike, failure: pytest.TestReport) -> str:
    crash = getattr(failure.longrepr, "reprcrash", None)
    message = (crash.message if crash else failure.longreprtext).partition("\n")[0]
    path = os.path.relpath(item.path, item.config.invocation_params.dir)
    test = shlex.quote(f"{path}::{item.nodeid.partition('::')[2]}")
    own = [place.text for place in strike.places if place.author == strike.caller]
    return "\n".join(
        [
            f"{strike.fault}: {strike.explanation}",
            f"  call:   {strike.request[:_SHOWN_CHARACTERS]}",
            f"  from:   {', called by '.join(own[:_SHOWN_PLACES])}",
            f"  result: {message[:_SHOWN_CHARACTERS]}",
            f"  repeat: pytest {test} --stator-fault={strike.number}:{strike.fault}",
        ]
    )
