"""Has Django's test runner, and any that extends it, select tests for gate and report on them.

It is the `--testrunner` of the `test` command, or it starts a project's own script.
"""

from __future__ import annotations

import argparse
import os
import runpy
import sys
import traceback

import gate_unittest
from django.apps import apps
from django.conf import settings
from django.contrib.staticfiles.storage import staticfiles_storage
from django.core.management import call_command
from django.test.runner import DiscoverRunner
from django.test.utils import get_runner

build_suite = DiscoverRunner.build_suite


def make_runner(verbosity: int = 1, buffer: bool = False, **_: object) -> gate_unittest.Runner:
    """A project's runner may pass more options, which are about its own way of reporting."""
    return gate_unittest.Runner(verbosity=verbosity, buffer=buffer)


def collect_static_files() -> None:
    """A site that hashes them renders no page before that. If it fails, the tests will tell."""
    try:
        uses_them = apps.is_installed("django.contrib.staticfiles")
        if uses_them and getattr(staticfiles_storage, "read_manifest", str)() is None:
            call_command("collectstatic", interactive=False, verbosity=0)
    except Exception:
        traceback.print_exc(limit=0)


def build_in_one_process(self: DiscoverRunner, *labels: object, **options: object) -> object:
    """Other processes would report only when a whole class is done, and select nothing."""
    gate_unittest.events.start_driver()
    collect_static_files()
    self.parallel = 1
    self.test_runner = make_runner
    return build_suite(self, *labels, **options)


def own_runner() -> str | None:
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--testrunner")
    return parser.parse_known_args(sys.argv[1:-1])[0].testrunner


DiscoverRunner.build_suite = build_in_one_process

if __name__ == "__main__":
    del sys.argv[0]
    sys.path[0] = os.path.dirname(os.path.abspath(sys.argv[0]))
    runpy.run_path(sys.argv[0], run_name="__main__")
else:
    Runner = get_runner(settings, own_runner())
