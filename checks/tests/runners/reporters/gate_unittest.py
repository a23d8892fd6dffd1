"""Stands in for `python -m unittest`, to select tests for gate and report on them."""

from __future__ import annotations

import os
import sys
import unittest
from collections.abc import Iterator

from gate_events import Events

events = Events()


def module_file(module: str) -> str:
    """Where a module is, even one that could not be imported."""
    loaded = getattr(sys.modules.get(module), "__file__", None)
    relative = module.replace(".", os.sep) + ".py"
    guesses = (os.path.join(folder, relative) for folder in sys.path)
    return events.unit_of(loaded or next(filter(os.path.exists, guesses), relative))


def split(test: unittest.TestCase) -> tuple[str, str]:
    """The file and the name in it. What goes wrong outside any test has no name."""
    module = type(test).__module__
    if module == "unittest.loader":
        return module_file(test._testMethodName), ""
    if module == "unittest.suite":
        owner = test.id().partition("(")[2].rstrip(")")
        return module_file(owner if owner in sys.modules else owner.rpartition(".")[0]), ""
    name = test.id()
    return module_file(module), name[len(module) + 1 :] if name.startswith(module + ".") else name


def selected(suite: unittest.TestSuite) -> Iterator[unittest.TestCase]:
    for test in suite:
        if isinstance(test, unittest.TestSuite):
            yield from selected(test)
            continue
        unit, name = split(test)
        if events.wants(unit, name or None):
            yield test


class Result(unittest.TextTestResult):
    def __init__(self, *arguments: object, **options: object) -> None:
        super().__init__(*arguments, **options)
        self.names: dict[int, tuple[str, str]] = {}
        self.seen = [0, 0, 0, 0]

    def startTest(self, test: unittest.TestCase) -> None:
        self.send_news(None)
        unit, name = self.names[id(test)] = split(test)
        events.enter(unit, name)
        events.send("start", unit=unit, name=name)
        super().startTest(test)

    def stopTest(self, test: unittest.TestCase) -> None:
        super().stopTest(test)
        events.enter()
        self.send_news(test)

    def stopTestRun(self) -> None:
        self.send_news(None)

    def send_news(self, ended: unittest.TestCase | None) -> None:
        """Reports the test that has ended or, between tests, the fixtures that went wrong."""
        lists = [self.failures, self.errors, self.skipped, self.expectedFailures]
        failures, errors, skips, expected = (all_[self.seen[i] :] for i, all_ in enumerate(lists))
        self.seen = [len(all_) for all_ in lists]
        if ended is None:
            for outcome, entries in (("failed", errors), ("skipped", skips)):
                for fixture, text in entries:
                    events.send(outcome, unit=split(fixture)[0], name="", text=text)
            return
        texts = [text for _, text in failures + errors]
        if any(test is ended for test in self.unexpectedSuccesses):
            texts.append("It is marked as an expected failure, but it passes.")
        outcome = "failed" if texts else "skipped" if skips or expected else "passed"
        unit, name = self.names.pop(id(ended), None) or split(ended)
        events.send(outcome, unit=unit, name=name, text="\n".join(texts))


class Runner(unittest.TextTestRunner):
    resultclass = Result

    def run_selected(self, test: unittest.TestSuite) -> unittest.TestResult:
        self.failfast = events.bails
        return super().run(unittest.TestSuite(selected(test)))

    def run(self, test: unittest.TestSuite) -> unittest.TestResult:
        events.start_driver()
        if events.trials:
            events.run_trials(lambda: self.run_selected(test))
            return unittest.TestResult()
        result = self.run_selected(test)
        events.send("end", planned=result.testsRun)
        return result


if __name__ == "__main__":
    unittest.main(module=None, testRunner=Runner)
