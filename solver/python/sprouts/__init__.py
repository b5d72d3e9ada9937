"""Proves who wins positions of the game of Sprouts.

>>> with Solver() as solver:
...     solver.solve(11).outcome
'win'

A target is a number of spots or a position, as on the command line. Bad input raises ValueError,
a failure of the database or of a file OSError, and running out of memory MemoryError.
"""

from __future__ import annotations

import math
import os
import threading
import weakref
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from ctypes import POINTER, c_char_p, c_int, c_size_t, pointer
from typing import Any, Literal, NamedTuple, TypeVar, Union

from . import _library

__all__ = ["Answer", "Fact", "Move", "Outcome", "Rules", "Solver", "Target"]
__version__: str = _library.version().decode()

Target = Union[int, str]
Outcome = Literal["unknown", "win", "loss"]
Rules = Literal["normal", "misere", "black-white", "black-white-misere"]

_T = TypeVar("_T")
_OUTCOMES: tuple[Outcome, ...] = ("unknown", "win", "loss")
_EXCEPTIONS = {_library.BAD_INPUT: ValueError, _library.FAILED: OSError,
               _library.NO_MEMORY: MemoryError, _library.STOPPED: TimeoutError}


class Answer(NamedTuple):
    """What is proved of a position, for the player to move, and the expansions just spent on it."""

    position: str
    outcome: Outcome
    nimber: int | None
    expansions: int


class Move(NamedTuple):
    """The position that a move leaves. The move wins if its outcome is a loss."""

    position: str
    outcome: Outcome
    nimber: int | None

    @property
    def winning(self) -> bool | None:
        return None if self.outcome == "unknown" else self.outcome == "loss"


class Fact(NamedTuple):
    """A position's nimber, or else some numbers that are not its nimber.

    In misere play the "nimber" is the one heap that makes the position a loss.
    """

    position: str
    outcome: Outcome
    nimber: int | None
    excluded: tuple[int, ...]
    lives: int
    regions: int
    cost: int | None  # it took from so many expansions to twice as many


class Solver:
    """A solver in this process. Threads that share one take turns; two solvers work at once.

    `db` is a database's folder, which the first search creates; with None, facts last as long as
    the solver. `memory` is bytes or a size such as "512M". `book` uses the published proofs.
    `read_only` never writes to `db`, so that it may search beside a running job.
    """

    def __init__(self, db: str | os.PathLike[str] | None = None, *, rules: Rules = "normal",
                 memory: int | str | None = None, book: bool = False,
                 read_only: bool = False) -> None:
        options = _library.Options(None if db is None else _path(db), _text(rules),
                                   None if memory is None else _text(memory), book, read_only)
        self._answer, self._error = _library.Answer(), _library.Error()
        self._handle = _library.open(options, self._error)
        if not self._handle:
            raise self._exception()
        self._process = os.getpid()
        self._lock = threading.Lock()
        # At exit a daemon thread may be in a search that never ends.
        self._finalizer = weakref.finalize(self, _close, self._handle, self._process, self._lock,
                                           wait=False)

    def close(self) -> None:
        """Frees the memory and the database. All work is saved already."""
        if self._finalizer.detach():
            _close(self._handle, self._process, self._lock, wait=True)

    def __enter__(self) -> Solver:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def canonical(self, target: Target) -> str:
        """The canonical text, which is the same for every spelling of a position."""
        with self._turn():
            text: bytes = self._call(_library.canonical, _text(target))
        return text.decode()

    def query(self, target: Target) -> Answer:
        """What is known of a target, without a search."""
        with self._turn():
            self._call(_library.query, _text(target), self._answer)
            return _answer(self._answer)

    def solve(self, target: Target, *, nimber: bool = False, budget: int | None = None,
              time_limit: float | None = None) -> Answer:
        """Proves a target's outcome, or its nimber.

        After `budget` expansions or `time_limit` seconds it returns what is known. Then, as after
        Ctrl-C, the work is kept and the same call goes on from there.
        """
        if budget is None and time_limit is None:  # a known answer is not worth starting a thread
            known = self.query(target)
            if known.nimber is not None or (known.outcome != "unknown" and not nimber):
                return known
        request = _request(nimber, budget, time_limit)

        def work() -> Answer:
            self._call(_library.solve, _text(target), request, self._answer)
            return _answer(self._answer)

        return self._interruptible(work, request)

    def moves(self, target: Target, *, solve: bool = False, nimber: bool = False,
              budget: int | None = None, time_limit: float | None = None) -> list[Move]:
        """The distinct moves, the winning ones first: what is known of them, or proved by `solve`.

        `budget` is for each move, and `time_limit` for all.
        """
        request = _request(nimber, budget, time_limit)

        def work() -> list[Move]:
            moves, count = POINTER(_library.Answer)(), c_size_t()
            self._call(_library.moves, _text(target), solve, request, moves, count)
            return [Move(*_answer(move)[:3]) for move in moves[:count.value]]

        return self._interruptible(work, request)

    def facts(self) -> Iterator[Fact]:
        """Each fact that the database has for the solver's rules. The loop may use the solver."""
        cursor, facts, count = _library.Cursor(), POINTER(_library.Fact)(), c_size_t()
        while True:
            with self._turn():
                self._call(_library.facts, cursor, facts, count)
                page = [_fact(fact) for fact in facts[:count.value]]
            if not page:
                return
            yield from page

    def certify(self, targets: Target | Iterable[Target], out: str | os.PathLike[str], *,
                nimber: bool = False, time_limit: float | None = None) -> list[Answer]:
        """Writes one certificate of the targets for sprouts-check, and returns their answers.

        A name that ends in .zst is compressed. At the time limit it raises TimeoutError.
        """
        request = _request(nimber, None, time_limit)
        if isinstance(targets, str) or not isinstance(targets, Iterable):
            targets = [targets]
        texts = [_text(target) for target in targets]

        def work() -> list[Answer]:
            answers = POINTER(_library.Answer)()
            self._call(_library.certify, (c_char_p * len(texts))(*texts), len(texts), _path(out),
                       request, answers)
            return [_answer(answer) for answer in answers[:len(texts)]]

        return self._interruptible(work, request)

    def _turn(self) -> threading.Lock:
        """The lock to hold during a call, and until its results are copied."""
        if os.getpid() != self._process:
            raise RuntimeError("a Solver does not survive fork(); make one in each process")
        return self._lock

    def _call(self, function: Callable[..., Any], *arguments: object) -> Any:
        if not self._finalizer.alive:
            raise ValueError("the solver is closed")
        result = function(self._handle, *arguments, self._error)
        if not result:
            raise self._exception()
        return result

    def _exception(self) -> Exception:
        return _EXCEPTIONS[self._error.cause](self._error.message.decode(errors="replace"))

    def _interruptible(self, work: Callable[[], _T], request: _library.Request) -> _T:
        """The main thread handles signals, but not inside C, so it has another do the work."""
        def work_in_turn() -> _T:
            with self._turn():
                return work()

        if threading.current_thread() is not threading.main_thread():
            return work_in_turn()
        with ThreadPoolExecutor(1) as pool:
            try:
                return pool.submit(work_in_turn).result()
            finally:
                request.stop[0] = 1


def _close(handle: int, process: int, lock: threading.Lock, *, wait: bool) -> None:
    if os.getpid() == process and lock.acquire(wait):
        try:
            _library.close(handle)
        finally:
            lock.release()


def _c_string(text: bytes) -> bytes:
    if 0 in text:
        raise ValueError("embedded null character")
    return text


def _text(value: object) -> bytes:
    return _c_string(str(value).encode())


def _path(path: str | os.PathLike[str]) -> bytes:
    return _c_string(os.fsencode(os.path.expanduser(path)))


def _request(nimber: bool, budget: int | None, time_limit: float | None) -> _library.Request:
    for name, limit in ("budget", budget), ("time_limit", time_limit):
        if limit is not None and not limit > 0:
            raise ValueError(f"{name} must be positive, or None for no limit")
    expansions = math.ceil(min(budget or 0, 2**64 - 1))  # people write 1e6
    return _library.Request(nimber, expansions, time_limit or 0, pointer(c_int()))


def _known(number: int) -> int | None:
    return None if number < 0 else number


def _answer(answer: _library.Answer) -> Answer:
    return Answer(answer.position.decode(), _OUTCOMES[answer.outcome], _known(answer.nimber),
                  answer.expansions)


def _fact(fact: _library.Fact) -> Fact:
    bits = fact.excluded
    return Fact(fact.position.decode(), _OUTCOMES[fact.outcome], _known(fact.nimber),
                tuple(k for k in range(bits.bit_length()) if bits >> k & 1), fact.lives,
                fact.regions, _known(fact.cost))
