"""Tests wait for events, never for a time that suits a fast machine."""

import time

# Reached only by a test that has already failed.
GIVE_UP_SECONDS = 300


def wait_for(probe, what):
    """Calls `probe` until it gives something true, and returns that."""
    deadline = time.monotonic() + GIVE_UP_SECONDS
    while not (result := probe()):
        assert time.monotonic() < deadline, f"timed out waiting for {what}"
        time.sleep(0.05)
    return result
