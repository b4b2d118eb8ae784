"""Whether a HIP declaration can stand where a CUDA one did. That it exists is no proof."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from enum import IntEnum
from typing import NamedTuple

from tools.name_table.declarations import Declaration, Declarations, Parameter, Shape, Signature


class Level(IntEnum):
    SAME = 0
    CONVERTS = 1  # ordinary uses compile, but something is not the same
    DIFFERS = 2


class Fit(NamedTuple):
    level: Level
    note: str = ""


_SAME = Fit(Level.SAME)
_SAME_INTEGERS = ({"long", "long long"}, {"unsigned long", "unsigned long long"})


class Judge(NamedTuple):
    """Compares declarations with those of one ROCm release, given the twins of CUDA's types."""

    release: Declarations
    types: Mapping[str, str]

    def fit(self, cuda: Declaration, hip: Declaration) -> Fit:
        if cuda.role != hip.role:
            if {cuda.kind, hip.kind} == {"macro", "function"}:
                return Fit(Level.CONVERTS)
            return Fit(Level.DIFFERS, f"{hip.kind} for {cuda.kind}")
        if cuda.role == "function":
            # Templates are conveniences over the plain function, so they count only where there is none.
            plain = [signature for signature in cuda.signatures if not signature.template]
            return self._overloads(plain or cuda.signatures, hip.signatures)
        return self._type(cuda, hip) if cuda.role == "type" else self._constant(cuda, hip)

    def _twin_shape(self, name: str) -> Shape | None:
        twin = self.release.get(self.types.get(name, name))
        return twin.shape if twin and twin.role == "type" else None

    def _type(self, cuda: Declaration, hip: Declaration) -> Fit:
        assert cuda.shape and hip.shape
        ours, theirs = cuda.shape, hip.shape
        if (ours.category, ours.depth) != (theirs.category, theirs.depth):
            # A handle may be a number on one side and a pointer on the other; a struct or an enum may not.
            both_handles = all(shape.depth or shape.category == "integer" for shape in (ours, theirs))
            if both_handles and bool(ours.depth) == bool(theirs.depth):
                return _SAME
            both_numbers = {ours.category, theirs.category} == {"enum", "integer"}
            level = Level.CONVERTS if both_handles or both_numbers else Level.DIFFERS
            return Fit(level, f"{_spell(theirs)} for {_spell(ours)}")
        if cuda.kind == "tag" and hip.kind != "tag":
            return Fit(Level.CONVERTS, "no tag")
        if cuda.bare and not hip.bare:
            return Fit(Level.CONVERTS, "only a tag")
        lacking = [name for name in cuda.fields if name not in hip.fields and "reserved" not in name.lower()]
        lacking = [name for name in lacking if name.rpartition(".")[0] not in lacking]
        # A lacking member is worth a note, but does not make another proposal the better one.
        return Fit(Level.SAME, "lacks " + " ".join(lacking)) if lacking and hip.fields else _SAME

    def _constant(self, cuda: Declaration, hip: Declaration) -> Fit:
        if cuda.shape and hip.shape and self._twin_shape(cuda.shape.base) not in (None, hip.shape):
            return Fit(Level.DIFFERS, f"a member of {hip.shape.base}")
        numbers = all(value.lstrip("-").isdigit() for value in (cuda.value, hip.value))
        # Enumerators are used by name and often numbered otherwise; a macro's value is a size or a flag.
        if numbers and cuda.value != hip.value and "macro" in (cuda.kind, hip.kind):
            return Fit(Level.CONVERTS, f"{hip.value} for {cuda.value}")
        return _SAME

    def _overloads(self, cuda: Sequence[Signature], hip: Sequence[Signature]) -> Fit:
        fits = {ours.text: min(self._call(ours, theirs) for theirs in hip) for ours in cuda}
        best = min(fits.values())
        lacking = [text for text, fit in fits.items() if fit.level > best.level]
        return Fit(best.level, f"lacks the overload {lacking[0]}") if lacking and not best.note else best

    def _call(self, cuda: Signature, hip: Signature) -> Fit:
        required = sum(not parameter.optional for parameter in hip.parameters)
        if not required <= len(cuda.parameters) <= len(hip.parameters):
            return Fit(Level.DIFFERS, f"{len(hip.parameters)} parameters for {len(cuda.parameters)}")
        pairs = zip((cuda.result, *cuda.parameters), (hip.result, *hip.parameters), strict=False)
        worst = _SAME
        for number, (ours, theirs) in enumerate(pairs):
            if (level := self._argument(ours, theirs)) > worst.level:
                place = f"parameter {number}" if number else "result"
                worst = Fit(level, f"{place}: {_written(theirs)} for {_written(ours)}")
        return worst

    def _argument(self, cuda: Parameter, hip: Parameter) -> Level:
        given, taken = self._translated(cuda), hip.shape
        if "any" in (given.category, taken.category):
            return Level.SAME
        if given == taken:
            loses_const = cuda.points_to_const and not hip.points_to_const and cuda.written_depth
            return Level.CONVERTS if loses_const else Level.SAME
        if given.depth:
            return Level.CONVERTS if taken == Shape("void", "void", 1) else Level.DIFFERS
        if {given.base, taken.base} in _SAME_INTEGERS and not taken.depth:
            return Level.SAME
        is_number = given.category in ("integer", "real", "enum")
        takes_number = taken.category in ("integer", "real") and not taken.depth
        return Level.CONVERTS if is_number and takes_number else Level.DIFFERS

    def _translated(self, parameter: Parameter) -> Shape:
        """The type that translated code passes."""
        if twin := self._twin_shape(parameter.written):
            return twin._replace(depth=twin.depth + parameter.written_depth)
        if twin := self._twin_shape(parameter.shape.base):
            return twin._replace(depth=twin.depth + parameter.shape.depth)
        return parameter.shape


def _spell(shape: Shape) -> str:
    return (
        shape.base if shape.category in ("integer", "real", "void") else shape.category
    ) + "*" * shape.depth


def _written(parameter: Parameter) -> str:
    const = "const " if parameter.points_to_const and parameter.written_depth else ""
    return const + parameter.written + "*" * parameter.written_depth
