"""Runs the benchmarks that are named, or all, and prints their figures as a Markdown table."""

import importlib
import sys
from pathlib import Path

from harness import Figure

HELPERS = {"main", "harness", "browser"}


def describe(figure: Figure) -> str:
    bounds = [
        f"{sign} {bound:g} {figure.unit}"
        for sign, bound in (("≤", figure.at_most), ("≥", figure.at_least))
        if bound is not None
    ]
    target = ", ".join(bounds) + ("" if figure.met else " **missed**")
    value = f"{figure.value:.3g}" if figure.value < 1000 else f"{figure.value:,.0f}"
    return f"| {figure.name} | {value} {figure.unit} | {target} | {figure.detail} |"


def main(names: list[str]) -> None:
    known = sorted({path.stem for path in Path(__file__).parent.glob("*.py")} - HELPERS)
    for name in names or known:
        if name not in known:
            sys.exit(f"No benchmark is called {name}; there are: {', '.join(known)}")
        module = importlib.import_module(name)
        if hasattr(module, "run"):
            print(f"\n## {name}\n\n| Figure | Measured | Target | |\n|---|---|---|---|", flush=True)
            for figure in module.run():
                print(describe(figure), flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
