"""The installed package, as a program uses it. tests/cli/python.bats runs this beside the tables of
reference values, with the commands on PATH."""

import json
import multiprocessing
import os
import signal
import subprocess
import sys
import tempfile
import threading
import unittest
from pathlib import Path
from typing import Any

from sprouts import Rules, Solver

REFERENCE = Path(__file__).resolve().parent
UNSOLVED = 249  # spots: no test waits for its answer


def table(name: str) -> list[list[str]]:
    lines = (REFERENCE / name).read_text().splitlines()
    return [line.split("\t") for line in lines if not line.startswith("#")]


def command(*arguments: str) -> list[Any]:
    done = subprocess.run(["sprouts", *arguments, "--json", "--quiet"], stdout=subprocess.PIPE)
    return [json.loads(line) for line in done.stdout.splitlines()]


def run_python(program: str) -> str:
    """All that a program prints, which must succeed."""
    return subprocess.check_output([sys.executable, "-c", program], stderr=subprocess.STDOUT,
                                   text=True, timeout=300)


def caught_signals() -> list[str]:
    status = Path("/proc/self/status").read_text().splitlines()
    masks = [int(line.split()[1], 16) for line in status if line.startswith(("SigCgt", "SigIgn"))]
    return [number.name for number in signal.Signals if any(m >> number - 1 & 1 for m in masks)]


def query_in_new_solver(target: int) -> str:
    with Solver("db") as solver:
        return solver.query(target).outcome


class InNewFolder(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(folder.name)


class Answers(InNewFolder):
    def test_reference_nimbers(self) -> None:
        rows = table("nimbers.tsv")
        self.assertGreater(len(rows), 2000)
        with Solver() as solver:
            for land, nimber in rows:
                self.assertEqual(solver.solve(land, nimber=True).nimber, int(nimber), land)
        self.assertEqual(os.listdir(), [])

    def test_reference_values_of_the_other_rules(self) -> None:
        cases: list[tuple[Rules, str, int]] = [
            ("misere", "misere.tsv", 1), ("black-white-misere", "black-white.tsv", 2)]
        for rules, name, column in cases:
            with Solver(rules=rules) as solver:
                for row in table(name)[:200]:
                    self.assertEqual(solver.solve(row[0])[1:3], (row[column], None), row)
        with Solver(rules="black-white") as solver:
            for row in table("black-white.tsv")[:200]:
                self.assertEqual(solver.solve(row[0], nimber=True).nimber, int(row[1]), row)

    def test_a_query_does_not_search_and_a_heap_is_added(self) -> None:
        with Solver("db") as solver:
            self.assertEqual(solver.query(9), ("0*9", "unknown", None, 0))
            self.assertEqual(list(solver.facts()), [])
            self.assertEqual(os.listdir(), [])
            self.assertEqual(solver.solve("12.2+*3").outcome, "loss")
            self.assertEqual(solver.solve("12.2+*1", nimber=True).nimber, 2)

    def test_the_book_is_read_only_when_asked_for(self) -> None:
        with Solver() as solver, Solver(book=True) as with_book:
            self.assertEqual(solver.query(11).outcome, "unknown")
            answer = with_book.solve(11)
            self.assertEqual((answer.outcome, answer.expansions), ("win", 0))
            self.assertTrue(with_book.moves(11)[0].winning)

    def test_canonical_text_is_the_commands(self) -> None:
        with Solver() as solver:
            for target in "BA|0.AB.0", "12.", "12", "!":
                self.assertEqual(solver.canonical(target), command("show", target)[0]["position"])

    def test_moves_are_the_commands(self) -> None:
        with Solver() as solver:
            self.assertEqual({move.winning for move in solver.moves(9)}, {None})
            moves = solver.moves(5, solve=True, nimber=True)
            self.assertEqual(solver.moves("!"), [])
        self.assertEqual([(move.position, move.nimber, move.winning) for move in moves],
                         [(row["position"], row["nimber"], row["winning"])
                          for row in command("moves", "5", "--solve", "--nimber")])

    def test_facts_are_the_commands_and_are_targets(self) -> None:
        rule_sets: list[Rules] = ["normal", "misere"]
        for rules in rule_sets:
            with Solver("db", rules=rules) as solver:
                solver.solve(10)
                listed = command("list", "--db", "db", "--rules", rules)
                self.assertGreater(len(listed), 5)
                self.assertEqual(
                    [(fact.position, fact.outcome, fact.lives) for fact in solver.facts()],
                    [(row["position"], row["outcome"], row["lives"]) for row in listed])
                for fact in solver.facts():
                    if fact.outcome != "unknown":
                        self.assertEqual(solver.query(fact.position).outcome, fact.outcome)

    def test_the_checker_accepts_a_certificate(self) -> None:
        for db in None, "db":
            with Solver(db) as solver:
                answers = solver.certify(range(5, 8), Path("starts.cert"))
                self.assertEqual([answer.outcome for answer in answers], ["win", "loss", "loss"])
                self.assertEqual(solver.certify("12.2", "land.cert", nimber=True)[0].nimber, 3)
            for name in "starts.cert", "land.cert":
                subprocess.run(["sprouts-check", name], check=True, stdout=subprocess.DEVNULL)
                os.remove(name)


class Failures(InNewFolder):
    def test_bad_input_names_the_cause_and_the_solver_goes_on(self) -> None:
        with Solver("db") as solver:
            for target, cause in [("0.A", "column 3.*only once"), ("", "empty"), ("999", "limit"),
                                  ("0", "at least 1"), ("1-5", "range"), ("3\0 4", "null")]:
                for name in "solve", "query", "moves", "canonical":
                    self.assertRaisesRegex(ValueError, cause, getattr(solver, name), target)
            self.assertRaisesRegex(ValueError, "budget", solver.solve, 3, budget=-1)
            self.assertRaisesRegex(ValueError, "needs a target", solver.certify, [], "a.cert")
            self.assertEqual(os.listdir(), [])
            self.assertEqual(solver.solve(3).outcome, "win")
        self.assertRaisesRegex(ValueError, "closed", solver.query, 3)
        self.assertRaisesRegex(ValueError, "black-white", Solver, rules="miser")
        self.assertRaisesRegex(ValueError, "at least 32M", Solver, memory=512)
        self.assertRaisesRegex(ValueError, "nimbers", Solver(rules="misere").solve, 3, nimber=True)
        self.assertRaisesRegex(OSError, "missing", Solver, "missing", read_only=True)

    def test_a_limit_gives_what_is_known(self) -> None:
        with Solver("db", memory="64M") as solver:
            answer = solver.solve(UNSOLVED, budget=50)
            self.assertEqual((answer.outcome, answer.expansions), ("unknown", 50))
            self.assertEqual(solver.solve(UNSOLVED, time_limit=0.05).outcome, "unknown")
            self.assertRaises(TimeoutError, solver.certify, UNSOLVED, "a.cert", time_limit=0.05)
            self.assertFalse(os.path.exists("a.cert"))
            self.assertEqual(solver.solve(11).outcome, "win")

    def test_another_thread_runs_and_ctrl_c_keeps_the_work(self) -> None:
        def interrupt_once_a_fact_is_stored() -> None:
            with Solver("db") as reader:
                while next(reader.facts(), None) is None:
                    threading.Event().wait(0.05)
            os.kill(os.getpid(), signal.SIGINT)

        self.addCleanup(signal.signal, signal.SIGINT,
                        signal.signal(signal.SIGINT, signal.default_int_handler))
        with Solver("db") as solver:
            threading.Thread(target=interrupt_once_a_fact_is_stored, daemon=True).start()
            self.assertRaises(KeyboardInterrupt, solver.solve, UNSOLVED)
            self.assertEqual(command("status", "--db", "db")[0]["job"]["state"], "stopped")
            self.assertEqual(solver.solve(11).outcome, "win")

    def test_running_out_of_memory_is_an_exception(self) -> None:
        program = """if True:
            import resource, sprouts
            resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))
            for _ in range(20):
                try:
                    sprouts.Solver(memory="4G").solve(11)
                except MemoryError as error:
                    print(error)
            print(sprouts.Solver(memory="512M").solve(11).outcome)"""
        self.assertRegex(run_python(program), r"\A(out of memory.*\n){20}win\n\Z")


class Neighbours(InNewFolder):
    def test_no_signal_stays_caught(self) -> None:
        before = caught_signals()
        with Solver("db") as solver:
            solver.solve(5)
            solver.certify(5, "5.cert")
            self.assertEqual(caught_signals(), before)

    def test_one_database_is_open_many_times(self) -> None:
        first, second, misere = Solver("db"), Solver("./db"), Solver("db", rules="misere")
        self.assertEqual(first.solve(9).outcome, "win")
        self.assertEqual(second.query(9).outcome, "win")
        self.assertEqual(misere.solve(9).outcome, "loss")
        self.assertEqual(second.solve(12).outcome, "loss")
        second.close()
        self.assertEqual(first.solve(12), ("0*12", "loss", 0, 0))
        self.assertEqual([row["outcome"] for row in command("query", "9", "12", "--db", "db")],
                         ["win", "loss"])
        first.close()
        misere.close()
        self.assertEqual(command("solve", "13", "--db", "db")[0]["outcome"], "loss")

    def test_threads_outlive_the_main_one_and_a_daemon_does_not_hold_up_the_exit(self) -> None:
        program = f"""if True:
            import sprouts, threading
            def late():
                threading.main_thread().join()
                print(sprouts.Solver().solve(11).outcome)
            solver = sprouts.Solver(memory="64M")
            threading.Thread(target=solver.solve, args=[{UNSOLVED}], daemon=True).start()
            threading.Thread(target=late).start()"""
        self.assertEqual(run_python(program), "win\n")

    def test_a_reader_searches_and_writes_nothing(self) -> None:
        command("solve", "5", "--db", "db")
        with Solver("db", read_only=True) as solver:
            self.assertEqual(solver.solve(11).outcome, "win")
        self.assertEqual(query_in_new_solver(11), "unknown")

    def test_the_database_stays_when_the_working_folder_changes(self) -> None:
        with Solver("db") as solver:
            os.mkdir("other")
            os.chdir("other")
            solver.solve(5)
        self.assertEqual((os.listdir(), sorted(os.listdir(".."))), ([], ["db", "other"]))

    def test_a_forked_process_opens_its_own_solver(self) -> None:
        with Solver("db") as solver:
            solver.solve(5)
            with multiprocessing.get_context("fork").Pool(2) as pool:
                self.assertEqual(pool.map(query_in_new_solver, [5, 40]), ["win", "unknown"])
            self.assertEqual(solver.solve(8).outcome, "loss")


if __name__ == "__main__":
    unittest.main()
