"""The declarations of sprouts.h, for ctypes, which releases the interpreter's lock in each call."""

import ctypes
from ctypes import (POINTER, Structure, c_bool, c_char, c_char_p, c_double, c_int, c_int64,
                    c_size_t, c_uint, c_uint32, c_uint64, c_void_p)
from pathlib import Path

BAD_INPUT, FAILED, NO_MEMORY, STOPPED = range(1, 5)


class Error(Structure):
    _fields_ = [("cause", c_int), ("message", c_char * 1024)]


class Options(Structure):
    _fields_ = [("db", c_char_p), ("rules", c_char_p), ("memory", c_char_p), ("book", c_bool),
                ("read_only", c_bool)]


class Request(Structure):
    _fields_ = [("nimber", c_bool), ("budget", c_uint64), ("time_limit", c_double),
                ("stop", POINTER(c_int))]


class Answer(Structure):
    _fields_ = [("position", c_char_p), ("outcome", c_int), ("nimber", c_int),
                ("expansions", c_uint64)]


class Fact(Structure):
    _fields_ = [("position", c_char_p), ("outcome", c_int), ("nimber", c_int),
                ("excluded", c_uint32), ("lives", c_uint), ("regions", c_uint), ("cost", c_int64)]


class Cursor(Structure):
    _fields_ = [("size", c_size_t), ("bytes", c_char * 8192)]


_library = ctypes.CDLL(str(Path(__file__).with_name("libsprouts.so")))


def _declare(name: str, result: "type | None", *arguments: type) -> "ctypes._NamedFuncPointer":
    function = _library["sprouts_" + name]
    function.restype = result
    function.argtypes = arguments
    return function


_ERROR, _REQUEST, _COUNT = POINTER(Error), POINTER(Request), POINTER(c_size_t)
_ANSWER, _ANSWERS = POINTER(Answer), POINTER(POINTER(Answer))

version = _declare("version", c_char_p)
open = _declare("open", c_void_p, POINTER(Options), _ERROR)
close = _declare("close", None, c_void_p)
canonical = _declare("canonical", c_char_p, c_void_p, c_char_p, _ERROR)
query = _declare("query", c_bool, c_void_p, c_char_p, _ANSWER, _ERROR)
solve = _declare("solve", c_bool, c_void_p, c_char_p, _REQUEST, _ANSWER, _ERROR)
moves = _declare("moves", c_bool, c_void_p, c_char_p, c_bool, _REQUEST, _ANSWERS, _COUNT, _ERROR)
facts = _declare("facts", c_bool, c_void_p, POINTER(Cursor), POINTER(POINTER(Fact)), _COUNT, _ERROR)
certify = _declare("certify", c_bool, c_void_p, POINTER(c_char_p), c_size_t, c_char_p, _REQUEST,
                   _ANSWERS, _ERROR)
