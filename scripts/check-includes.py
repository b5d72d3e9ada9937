#!/usr/bin/env python3
"""Checks that the C sources include each other only in the order below, and never in a circle.

Usage: scripts/check-includes.py [ROOT]
"""

import graphlib
import re
import sys
from collections.abc import Iterator
from pathlib import Path

# For each folder, the order of its members. In "a < b c", b and c may include a and all that is
# below a, but not each other. A member is a folder or a module (X.c, X.h and X.def), and * stands
# for the folder's other modules. The members of a folder that is not listed are unordered.
ORDER = {
    "": [
        "base < game < store search < engine < certify < train < cli",
        "store < book < engine < cluster < cli",
        "engine < study < api < cli play python",
        "certify < study",
        "base < options < cli play",
        "search < profile lemmas",
        "check",
    ],
    "game": [
        "position < movegen < pendant < misere < * < analysis",
        "position < drawing < record < analysis",
    ],
    "store": ["types < format < lmdb < * < exchange"],
    "search": ["types params < tt < eval < dfpn < *", "eval < search < dfpn"],
    "cluster": ["net < master worker < *"],
}

Module = tuple[str, ...]  # a path as it is included, without its suffix


def below(member: str, chains: list[str]) -> set[str]:
    """The members that `member` may include."""
    found: set[str] = set()
    for chain in chains:
        levels = [level.split() for level in chain.split("<")]
        for lower, upper in zip(levels, levels[1:]):
            if member in upper:
                found.update(lower, *(below(name, chains) for name in lower))
    return found


def objection(source: Module, target: Module) -> str | None:
    """Why `source` may not include `target`, by the order of the folder where their paths part."""
    depth = next((i for i, (a, b) in enumerate(zip(source, target)) if a != b), None)
    if depth is None or not (chains := ORDER.get("/".join(source[:depth]))):
        return None
    listed = " ".join(chains).split()
    members = []
    for module in source, target:
        if module[depth] not in listed and depth + 1 < len(module):
            return f"the folder {'/'.join(module[:depth + 1])} has no place in the order"
        members.append(module[depth] if module[depth] in listed else "*")
    if members[0] == members[1] or members[1] in below(members[0], chains):
        return None
    return f"{target[depth]} is not below {source[depth]}"


def includes(root: Path) -> Iterator[tuple[str, Module, Module]]:
    """Each include of one of our files by another: its place, and the two modules."""
    tops = [root / "common", root / "solver"]
    modules = {
        path: path.relative_to(top).with_suffix("").parts
        for top in tops
        for path in sorted(top.rglob("*"))
        if path.suffix in (".c", ".h", ".def")
    }
    for path, module in modules.items():
        for number, line in enumerate(path.read_text().splitlines(), 1):
            match = re.match(r'\s*#\s*include\s*["<]([^">]+)', line)
            if not match:
                continue
            folders = [path.parent, *tops] if '"' in match[0] else tops
            for folder in folders:
                if target := modules.get((folder / match[1]).resolve()):
                    yield f"{path.relative_to(root)}:{number}", module, target
                    break


def faults(root: Path) -> Iterator[str]:
    graph: dict[Module, dict[Module, str]] = {}
    for place, source, target in includes(root):
        if reason := objection(source, target):
            yield f"{place}: includes {'/'.join(target)}, but {reason}"
        elif source != target:
            graph.setdefault(source, {})[target] = place
    while True:
        try:
            graphlib.TopologicalSorter(graph).prepare()
            return
        except graphlib.CycleError as error:
            circle = error.args[1][::-1]
            names = " -> ".join("/".join(module) for module in circle)
            yield f"{graph[circle[0]].pop(circle[1])}: a circle of includes: {names}"


def main() -> int:
    root = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent.parent
    found = list(faults(root.resolve()))
    for fault in found:
        print(fault, file=sys.stderr)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
