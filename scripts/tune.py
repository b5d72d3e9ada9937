#!/usr/bin/env python3
"""Tunes the parameters of solver/search/params.def by SPSA (Spall, 1992).

Each step moves every parameter a little, up or down at random, and solves a few targets both
ways with `sprouts bench`. The parameters then drift towards the side that took fewer expansions,
by their geometric mean: effort is heavy-tailed, and one target says almost nothing.
"""

import argparse
import json
import math
import random
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TABLE = ROOT / "solver/search/params.def"
COLUMN = {"normal": 1, "misere": 2}
PERTURBATION = 0.08  # of a parameter's range
RATE = 0.04  # the share of its range that it moves when one side takes e times the work
GAIN_MOST = 0.7


@dataclass
class Param:
    """A parameter, at a `place` from 0 to 1 in its range; wide ranges are logarithmic."""

    least: float
    most: float
    place: float = 0

    def is_logarithmic(self) -> bool:
        return self.least > 0 and self.most >= 8 * self.least

    def move_to(self, value: float) -> None:
        if self.is_logarithmic():
            self.place = math.log(value / self.least) / math.log(self.most / self.least)
        else:
            self.place = (value - self.least) / (self.most - self.least)

    def text(self, shift: float = 0) -> str:
        place = min(max(self.place + shift, 0), 1)
        if self.is_logarithmic():
            return f"{self.least * (self.most / self.least) ** place:.3g}"
        return f"{self.least + (self.most - self.least) * place:.3g}"


def fields(line: str) -> list[str]:
    """The fields of a row of the table, or none for another line."""
    return line.removeprefix("PARAM(").split(", ", 5) if line.startswith("PARAM(") else []


def read_params(rules: str, only: str) -> dict[str, Param]:
    params = {}
    for row in map(fields, TABLE.read_text().splitlines()):
        if row and re.search(only, row[0]):
            params[row[0]] = Param(float(row[3]), float(row[4]))
            params[row[0]].move_to(float(row[COLUMN[rules]]))
    return params


def write_params(rules: str, params: dict[str, Param]) -> None:
    lines = TABLE.read_text().splitlines()
    for number, row in enumerate(map(fields, lines)):
        if row and row[0] in params:
            row[COLUMN[rules]] = params[row[0]].text()
            lines[number] = "PARAM(" + ", ".join(row)
    TABLE.write_text("\n".join(lines) + "\n")


def settings(params: dict[str, Param], shifts: dict[str, float]) -> str:
    return ",".join(f"{name}={param.text(shifts.get(name, 0))}" for name, param in params.items())


def log_work(options: argparse.Namespace, targets: list[str], text: str) -> float:
    command = [options.sprouts, "bench", "--json", "--quiet", "--rules", options.rules,
               "--budget", str(options.budget), "--params", text, "--file", "-"]
    if options.weights:
        command += ["--weights", options.weights]
    done = subprocess.run(command, input="\n".join(targets), text=True, stdout=subprocess.PIPE,
                          check=True)
    return math.log(json.loads(done.stdout)["mean_expansions"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rules", choices=list(COLUMN), default="normal")
    parser.add_argument("--targets", type=Path, help="default: configs/bench/tune-RULES.txt")
    parser.add_argument("--only", default="", help="a pattern for the names to tune")
    parser.add_argument("--steps", type=int, default=500)
    parser.add_argument("--batch", type=int, default=4, help="the targets of a step")
    parser.add_argument("--budget", type=int, default=100000, help="expansions for a target")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--weights")
    parser.add_argument("--sprouts", default=ROOT / "build/sprouts")
    parser.add_argument("--write", action="store_true", help="put the result into params.def")
    options = parser.parse_args()

    path = options.targets or ROOT / f"configs/bench/tune-{options.rules}.txt"
    targets = [line for line in path.read_text().splitlines() if line and line[0] != "#"]
    params = read_params(options.rules, options.only)
    draw = random.Random(options.seed)
    for step in range(options.steps):
        batch = draw.sample(targets, min(options.batch, len(targets)))
        up = {name: draw.choice((-PERTURBATION, PERTURBATION)) for name in params}
        down = {name: -shift for name, shift in up.items()}
        gain = (log_work(options, batch, settings(params, down))
                - log_work(options, batch, settings(params, up)))
        move = RATE * (1 - step / options.steps / 2) * min(max(gain, -GAIN_MOST), GAIN_MOST)
        for name, param in params.items():
            param.place = min(max(param.place + move * up[name] / PERTURBATION, 0), 1)
        print(settings(params, {}), flush=True)
    if options.write:
        write_params(options.rules, params)


if __name__ == "__main__":
    main()
