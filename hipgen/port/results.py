"""What passes and checks yield. All are plain values, so that they can be cached."""

from __future__ import annotations

from typing import Literal, NamedTuple

from hipgen.base.diagnostics import Level


class Edit(NamedTuple):
    """Replaces the bytes between two offsets. It must keep their line ends."""

    start: int
    end: int
    text: bytes
    topic: str = ""  # the compatibility header that the new text needs


class Topic(NamedTuple):
    """A compatibility header that the file needs without any edit."""

    name: str


class Place(NamedTuple):
    """A line, and what must hold for its code to be compiled besides the `#if` around it."""

    line: int
    macro: str = ""  # it is in this macro's body
    function: str = ""  # it is in this function, which is dropped unless something names it
    calls: tuple[tuple[str, int], ...] = ()  # it is this argument of these calls, which may be macros


class Site(NamedTuple):
    """A finding in one file, which matters if ROCm compiles its place."""

    place: Place
    code: str
    level: Level
    message: str
    subject: str = ""  # the name, `<header>` or `asm INSTRUCTION` that it is about
    device_only: bool = False  # only the compiler's pass for the GPU minds it
    needs_caller: bool = False  # harmless in a function that nothing calls
    proofs: tuple[int, ...] = ()  # if any: an error only where one of these lines is compiled too
    only_with: str = ""  # it matters only in a unit that also compiles the mark of this name


class Mark(NamedTuple):
    """Harmless by itself. A site, in any file of the same unit, names it in `only_with`."""

    place: Place
    name: str


class OwnDefinition(NamedTuple):
    """The project's own definition of a name. Where it is compiled, sites about that name are void."""

    place: Place
    name: str


class SharedMemory(NamedTuple):
    """An amount that a kernel declares or a launch asks for. The report evaluates it."""

    place: Place
    kind: Literal["static", "launch", "opt-in"]
    size: str  # an expression, in bytes
    kernel: str
    body: int = 0  # for a static array: the line at which its function starts
    is_used: bool = True  # the compiler drops an array that nothing touches


Observation = Site | Mark | OwnDefinition | SharedMemory
Result = Edit | Topic | Observation
