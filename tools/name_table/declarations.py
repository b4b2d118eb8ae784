"""What a header declares, as plain values that can be compared between CUDA and HIP."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Literal, NamedTuple

Kind = Literal["function", "tag", "typedef", "enumerator", "macro", "variable"]
Category = Literal["void", "integer", "real", "enum", "record", "function", "any"]


class Shape(NamedTuple):
    """A type with its typedefs resolved: `const float**` is a `float` at depth 2."""

    category: Category
    base: str
    depth: int


class Parameter(NamedTuple):
    shape: Shape
    written: str  # the type name that the header wrote, such as CUdeviceptr
    written_depth: int  # the pointers written around that name
    points_to_const: bool
    optional: bool = False


class Signature(NamedTuple):
    result: Parameter
    parameters: tuple[Parameter, ...]
    text: str
    template: bool


class Declaration(NamedTuple):
    kind: Kind
    file: str
    signatures: tuple[Signature, ...] = ()
    shape: Shape | None = None  # of a type, or of an enumerator's enum
    fields: tuple[str, ...] = ()
    bare: bool = False  # a type that C can name without `struct` or `enum`
    value: str = ""  # of a constant, as a decimal number where it is one

    @property
    def role(self) -> str:
        """Only declarations of one role can be twins."""
        return {"tag": "type", "typedef": "type", "function": "function"}.get(self.kind, "constant")


Declarations = Mapping[str, Declaration]
