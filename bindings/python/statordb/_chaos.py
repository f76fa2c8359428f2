"""Watches one run of a test, and may strike one of its calls. The engine knows the faults.

What is left to Python is to tell, from the stack, whose call it is:

    the test's own lines    test_order -> boto3
    a helper in the tests   test_order -> place() in a test file -> boto3
    the application         test_order -> ... -> shop/orders.py -> boto3

Only the deepest of these that a test has is struck. The others are its set-up and its read-back.
"""

from __future__ import annotations

import enum
import functools
import inspect
import json
import linecache
import re
import sys
import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from types import CodeType, FrameType
from typing import Any

from statordb import _clock, _native
from statordb._database import Database

_LIBRARIES = {"aioboto3", "aiobotocore", "boto3", "botocore", "pynamodb", "statordb"}
_TEST_FILE = re.compile(r"(^|/)(tests?/|(conftest|tests?|test_[^/]*|[^/]*_tests?)\.py$)")
_SET_UP = {"setUp", "tearDown", "asyncSetUp", "asyncTearDown", "doCleanups"}
# A test that does one of these has its own plans for the calls.
_OWN_PLANS = ("InjectFault", "SetReadLag", "Private.Requests")
_MOST_SHORT_PAGES = 20
_EXPRESSIONS = ("UpdateExpression", "ConditionExpression", "Statement")
# Attributes and placeholders tell who wrote an expression. Keywords, functions and parents do not.
_TELLING_WORD = re.compile(
    r"(?<![#:\w])(?!(?i:set|remove|add|delete|and|or|not|in|between)\b|\d|#?\w+\s*[(.])[#:]?\w+"
)
# How one is spelled in code, where no variable of that name could be mistaken for it.
_SPELLED_OUT = re.compile(r"""[#:]\w+|(?<=['"])\w+(?=['"])|(?<=exists\()\w+""")
_NEAR_LINES = 25
_PLAIN_ASSIGNMENT = re.compile(r"[^\s,=]+\s*=\s*:\w+(?!\w|\s*[-+])")  # It is safe to repeat.


class Caller(enum.IntEnum):
    SET_UP = 0
    TEST = 1
    HELPER = 2
    APPLICATION = 3


@dataclass(frozen=True)
class Place:
    """One of the user's lines that led to a call."""

    text: str  # Such as "shop/orders.py:12 in place".
    file: str
    line: int
    author: Caller

    def words(self) -> set[str]:
        """Those that may name an attribute. The application's must be near, or unmistakable."""
        near = _code_in(self.file)
        if self.author == Caller.APPLICATION:
            near = near[max(self.line - _NEAR_LINES, 0) : self.line + _NEAR_LINES]
        return {*re.findall(r"\w+", "".join(near)), *_spelled_out_in(self.file)}


@dataclass(frozen=True)
class Strike:
    """A fault that fits one call."""

    number: int  # Of the call, from 1.
    fault: str
    explanation: str = ""
    caller: Caller = Caller.SET_UP
    request: str = ""
    places: tuple[Place, ...] = ()  # From the innermost.

    @property
    def finding(self) -> str:
        """What the reports of one weakness have in common, whichever test they come from."""
        return f"{self.fault} at {self.places[0].text} ({self.request.partition(' ')[0]})"

    def is_passed_on(self, root: Path) -> bool:
        """Whether the application only passed on the test's own expression or transaction.

        Then the test names the write's attributes, and the application names neither those nor its
        placeholders, whether on the stack or in another of its modules.
        """
        is_callers = self.fault in ("ErrorAfterWrite", "TransactionConflict")
        if not is_callers or self.caller != Caller.APPLICATION:
            return False
        words = _words_of(json.loads(self.request.partition(" ")[2]))
        namers = {each.author for each in self.places if words & each.words()}
        if not namers or Caller.APPLICATION in namers:
            return False
        return not any(words & _spelled_out_in(file) for file in _application_files(root))


def _telling(method: Callable[..., Any]) -> Any:
    def told(self: _Watched, *arguments: Any) -> Any:
        self.on_read(arguments[0] if arguments else None, sys._getframe(1))
        return method(self, *arguments)

    return told


class _Watched(dict[str, Any]):
    """A reply, or a part of one, that tells who reads it, and which member."""

    def __init__(self, reply: dict[str, Any], on_read: Callable[[object, FrameType], None]) -> None:
        super().__init__(reply)
        self.on_read = on_read

    # With its own __iter__, `{**reply}` and `reply.copy()` read each member too.
    __iter__, __len__ = _telling(dict.__iter__), _telling(dict.__len__)
    __getitem__, __contains__ = _telling(dict.__getitem__), _telling(dict.__contains__)
    __eq__, get, pop = _telling(dict.__eq__), _telling(dict.get), _telling(dict.pop)

    def __reduce__(self) -> tuple[Any, ...]:
        """A deep copy or a pickle is a plain dict."""
        return dict, (list(self.items()),)


class Run:
    """While it is `Database._watcher`, every request of a boto3 client passes through it."""

    def __init__(self, test: CodeType | None, root: Path, strike: Strike | None) -> None:
        self.is_in_test = False  # As opposed to its fixtures.
        self.has_own_plans = False
        self.is_fair = False  # Whether the strike was made, and the code should have withstood it.
        # Each database as it was when the test's own fixtures began, once they have.
        self.earlier: dict[Database, _native.Database] | None = None
        self._test, self._root, self._strike = test, root, strike
        self._fitting: list[Strike] = []
        self._deepest = Caller.SET_UP
        self._calls = self._action = 0
        self._action_frame: FrameType | None = None
        self._struck: tuple[int, str, bytes] | None = None  # Its action, target and body.
        self._backing_off: threading.Thread | None = None

    @property
    def is_striking(self) -> bool:
        return self._strike is not None

    @property
    def has_struck(self) -> bool:
        return self._struck is not None

    def strikes(self) -> list[Strike]:
        """Those worth a rerun: each fault once for each way that the code comes to a call."""
        distinct: dict[object, Strike] = {}
        for each in self._fitting:
            # A test's own lines are struck only if it has nothing else, and only as they write.
            is_read_back = each.caller == Caller.TEST and not _is_write_fault(each)
            if each.caller == self._deepest != Caller.SET_UP and not is_read_back:
                distinct.setdefault((each.places, each.fault), each)
        return list(distinct.values())

    def note(self, database: Database, target: str) -> None:
        """Is told of every operation, Stator's own too, before it runs."""
        self.has_own_plans |= target.endswith(_OWN_PLANS)
        if self.earlier is not None and database not in self.earlier:
            self.earlier[database] = database._native.fork(_clock.now())

    def send(self, database: Database, target: str, body: bytes, region: str) -> tuple[int, bytes]:
        if not self.is_in_test:
            return database._call(target, body, region)
        caller, places, frame = self._look_at_stack()
        if frame is None or frame is not self._action_frame:
            self._action, self._action_frame = self._action + 1, frame
        self._calls += 1
        self._deepest = max(self._deepest, caller)
        number, fault = self._calls, self._fault_for(target, body, places)
        reply = database._request(
            "Stator.Private.Chaos",
            region,
            Target=target,
            Body=body.decode(),
            Action=self._action,
            Fault=fault,
        )
        for fit in reply["Fits"]:
            request = f"{target.partition('.')[2]} {body.decode()}"
            strike = Strike(number, fit["Fault"], fit["Explanation"], caller, request, places)
            self._fitting.append(strike)
        return reply["Status"], reply["Body"].encode()

    def parse(self, original: Any, *arguments: Any) -> Any:
        """Stands in for botocore's parser, to see what becomes of a reply that is not complete."""
        reply = original(*arguments)
        if self._strike is None or self._strike.number != self._calls:
            return reply
        for name in reply.keys() & {"UnprocessedItems", "UnprocessedKeys"}:
            reply[name] = _Watched(reply[name], self._note_read)
        return _Watched(reply, self._note_read)

    def _note_read(self, member: object, reader: FrameType) -> None:
        """Code that asks for no more is not at fault if it hands on a page's key, or the reply."""
        author = self._author_of(reader)
        if author and self._strike and self._strike.number == self._calls:
            is_key = member in ("LastEvaluatedKey", "NextToken")
            self.is_fair &= not is_key and author >= self._deepest

    def is_backing_off(self) -> bool:
        """Whether a sleep is the wait between the strike and the retry."""
        if self._backing_off is not threading.current_thread():
            return False
        return self._look_at_stack()[2] is self._action_frame

    def _fault_for(self, target: str, body: bytes, places: tuple[Place, ...]) -> str | None:
        strike, self._backing_off = self._strike, None
        if strike is None:
            return None
        if self._calls == strike.number and strike.places in ((), places):
            self._struck = (self._action, target, body)
            self._backing_off = threading.current_thread()
            self.is_fair = strike.fault != "ErrorAfterWrite"
            return strike.fault
        if self._struck is None:
            return None
        is_next_page = b'"ExclusiveStartKey"' in body or b'"NextToken"' in body
        if strike.fault == "ShortPage":
            self.is_fair |= self._action == self._struck[0] and is_next_page
        else:  # With retries turned off, a lost reply is only an error.
            self.is_fair |= self._action == self._struck[0] or body == self._struck[2]
        # The pages that follow are short too, so that a filter leaves some empty.
        goes_on = (self._action, target) == self._struck[:2] and strike.fault == "ShortPage"
        is_early = self._calls < strike.number + _MOST_SHORT_PAGES
        return strike.fault if goes_on and is_early and is_next_page else None

    def _look_at_stack(self) -> tuple[Caller, tuple[Place, ...], FrameType | None]:
        """Who is calling, from where, and the frame of the action: what the test has called."""
        own: list[tuple[FrameType, Caller]] = []
        frame = inspect.currentframe()
        while frame:
            if frame.f_code.co_name in _SET_UP:
                return Caller.SET_UP, (), None
            if frame.f_code is self._test:
                own.append((frame, Caller.TEST))
                break
            if caller := self._author_of(frame):
                own.append((frame, caller))
            frame = frame.f_back
        caller = own[0][1] if own else Caller.SET_UP
        action = None
        for each, author in own:
            if author != caller or author == Caller.TEST:
                break
            action = each
        return caller, tuple(self._place_of(*each) for each in own), action

    def _place_of(self, frame: FrameType, author: Caller) -> Place:
        code = frame.f_code
        text = f"{_relative(code.co_filename, self._root)}:{frame.f_lineno} in {code.co_name}"
        return Place(text, code.co_filename, frame.f_lineno, author)

    def _author_of(self, frame: FrameType) -> Caller | None:
        """None for a library's frame, and for a lambda or a comprehension in a test.

        A helper that asserts is part of the test, such as a coroutine that it gives asyncio.run.
        """
        code = frame.f_code
        path = _relative(code.co_filename, self._root)
        is_in_test_file = self._test is not None and code.co_filename == self._test.co_filename
        if is_in_test_file or (_TEST_FILE.search(path) and not path.startswith("/")):
            if code.co_name.startswith("<"):
                return None
            asserts = any(name.lower().startswith("assert") for name in code.co_names)
            return Caller.TEST if asserts else Caller.HELPER
        package = str(frame.f_globals.get("__name__")).partition(".")[0]
        is_library = package in _LIBRARIES or package in sys.stdlib_module_names
        return None if is_library else Caller.APPLICATION


def _is_write_fault(strike: Strike) -> bool:
    return strike.fault == "ErrorAfterWrite" or strike.request.startswith("BatchWriteItem")


def _words_of(request: dict[str, Any]) -> set[str]:
    """Those of a transaction, or of the part of a write that is unsafe to repeat."""
    parts = [part for each in request.get("TransactItems", ()) for part in each.values()]
    words = {name for part in parts for name in part.get("Item") or part["Key"]}
    unsafe: Any = _PLAIN_ASSIGNMENT.sub("", request.get("UpdateExpression", ""))
    whole = request | {"UpdateExpression": unsafe}
    for part in [whole, *parts, *request.get("TransactStatements", ())]:
        used = _TELLING_WORD.findall(" ".join(part.get(name, "") for name in _EXPRESSIONS))
        words.update(used, (part.get("ExpressionAttributeNames", {}).get(w, w) for w in used))
        words.update(part.get("Expected", ()), part.get("AttributeUpdates", ()))
    return words


def _code_in(file: str) -> list[str]:
    return [re.sub(r"^\s*# .*", "", line) for line in linecache.getlines(file)]


@functools.cache
def _spelled_out_in(file: str) -> set[str]:
    return set(_SPELLED_OUT.findall("".join(_code_in(file))))


def _application_files(root: Path) -> Iterator[str]:
    """The project's modules that have been imported, but for its tests."""
    for module in list(sys.modules.values()):
        file = inspect.getattr_static(module, "__file__", None)
        if isinstance(file, str) and file.endswith(".py") and "site-packages" not in file:
            path = _relative(file, root)
            if path != file and not _TEST_FILE.search(path):
                yield file


@functools.cache
def _relative(filename: str, root: Path) -> str:
    path = Path(filename)
    return path.relative_to(root).as_posix() if path.is_relative_to(root) else filename
