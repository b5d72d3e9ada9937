#!/usr/bin/env python3
"""How many stored answers a second Python gets; see docs/library.md. It needs the package.

Usage: scripts/bench-python.py DB
"""

import random
import sys
import time

import sprouts

QUERIES = 200_000


def main(db: str) -> None:
    with sprouts.Solver(db, read_only=True) as solver:
        start = time.process_time()
        facts = list(solver.facts())
        print(f"{len(facts):,} facts listed, {len(facts) / (time.process_time() - start):,.0f}"
              " a CPU second")
        known = [fact for fact in facts if fact.outcome != "unknown"]
        asked = random.Random(1).choices(known, k=QUERIES)
        start = time.process_time()
        right = sum(solver.query(fact.position).outcome == fact.outcome for fact in asked)
        rate = QUERIES / (time.process_time() - start)
    if right != QUERIES:
        sys.exit(f"{QUERIES - right} answers differ from the facts")
    lives = sum(fact.lives for fact in asked) / QUERIES
    print(f"{QUERIES:,} random ones queried, of {lives:.0f} lives on average: {rate:,.0f}"
          " a CPU second")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(sys.argv[1])
