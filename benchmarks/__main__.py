"""Run every benchmark, or those named: python -m benchmarks [name ...]"""

import argparse
from importlib import import_module

NAMES = (
    "moves",
    "no_guess",
    "solver",
    "proofs",
    "guess",
    "computer",
    "puzzles",
    "features",
    "campaign",
    "files",
    "browser",
    "latency",
    "load",
    "race",
    "rooms",
    "rounds",
    "abuse",
    "memory",
)

if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks")
    parser.add_argument("names", nargs="*", metavar="name", help=f"one of {', '.join(NAMES)}")
    for name in parser.parse_args().names or NAMES:
        print(f"\n## {name}\n", flush=True)
        import_module(f"benchmarks.{name}").main()
