"""The pytest plugin that selects tests for gate and reports on them."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from functools import lru_cache

import pytest
from gate_events import Events


class Plugin:
    def __init__(self, config: pytest.Config) -> None:
        self.events = Events()
        root = str(config.rootpath)
        self.reports: dict[str, list[pytest.TestReport]] = {}
        self.uncollected: set[tuple[str, str]] = set()
        self.retried: set[str] = set()
        self.running = ("", "")
        self.unit_of = lru_cache(None)(lambda path: self.events.unit_of(os.path.join(root, path)))
        # Under xdist the workers select, and the controller reports.
        self.send = (lambda *_, **__: None) if hasattr(config, "workerinput") else self.events.send

    def split(self, nodeid: str) -> tuple[str, str]:
        path, _, name = nodeid.partition("::")
        return self.unit_of(path), name

    @pytest.hookimpl(tryfirst=True)
    def pytest_make_collect_report(
        self, collector: pytest.Collector
    ) -> pytest.CollectReport | None:
        is_file = isinstance(collector, pytest.File) and not isinstance(collector, pytest.Package)
        if is_file and not self.events.wants(self.split(collector.nodeid)[0]):
            return pytest.CollectReport(collector.nodeid, "passed", None, [])
        return None

    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        items[:] = [item for item in items if self.events.wants(*self.split(item.nodeid))]

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        # A file is collected a second time for its doctests.
        if not report.passed and (report.nodeid, report.outcome) not in self.uncollected:
            self.uncollected.add((report.nodeid, report.outcome))
            unit = self.split(report.nodeid)[0]
            self.send(report.outcome, unit=unit, name="", text=report.longreprtext)

    def pytest_runtest_logstart(self, nodeid: str) -> None:
        unit, name = self.running = self.split(nodeid)
        self.events.enter(unit, name)
        self.send("start", unit=unit, name=name)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> bool | None:
        def run() -> None:
            items = [item for item in session.items if self.events.wants(*self.split(item.nodeid))]
            for index, item in enumerate(items):
                following = items[index + 1] if index + 1 < len(items) else None
                item.config.hook.pytest_runtest_protocol(item=item, nextitem=following)
                if self.events.bails and session.testsfailed:
                    return

        self.events.start_driver()
        self.events.run_trials(run)
        return True if self.events.trials else None

    @pytest.hookimpl(hookwrapper=True)
    def pytest_fixture_setup(self, fixturedef: pytest.FixtureDef) -> Iterator[None]:
        # What a shared fixture runs, it runs for all the tests that share it.
        known = {"function": 2, "class": 1, "module": 1}.get(fixturedef.scope, 0)
        self.events.enter(*self.running[:known])
        yield
        self.events.enter(*self.running)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self.reports.setdefault(report.nodeid, []).append(report)

    def pytest_runtest_logfinish(self, nodeid: str) -> None:
        unit, name = self.split(nodeid)
        reports = self.reports.pop(nodeid, [])
        # A plugin is about to try the test again.
        if any(report.outcome == "rerun" for report in reports):
            self.retried.add(nodeid)
            return
        failures = [report.longreprtext for report in reports if report.failed]
        # A test that is expected to fail guards nothing, and one with no call never ran.
        ran = any(r.when == "call" and r.passed and not hasattr(r, "wasxfail") for r in reports)
        outcome = "failed" if failures else "passed" if ran else "skipped"
        text = "\n".join(failures)
        self.send(outcome, unit=unit, name=name, text=text, retried=nodeid in self.retried)

    def pytest_sessionfinish(self, session: pytest.Session, exitstatus: int) -> None:
        stops = (pytest.ExitCode.INTERRUPTED, pytest.ExitCode.INTERNAL_ERROR)
        if exitstatus not in stops and not self.events.trials:
            self.send("end", planned=session.testscollected)


@pytest.hookimpl(hookwrapper=True)
def pytest_cmdline_main(config: pytest.Config) -> Iterator[None]:
    # Mutants share the cores among themselves, and nobody reads their tracebacks.
    if Events().has_mutants:
        vars(config.option).update(numprocesses=0, dist="no", tbstyle="no")
    yield


def pytest_configure(config: pytest.Config) -> None:
    plugin = Plugin(config)
    # One failure, which may be the base's own, must not keep the other tests from running.
    config.option.maxfail = int(plugin.events.bails)
    config.option.continue_on_collection_errors = True
    config.pluginmanager.register(plugin)
    # The code under test may read the arguments, and must not find gate's among them.
    if __name__ in sys.argv:
        at = sys.argv.index(__name__)
        del sys.argv[at - 1 : at + 1]
