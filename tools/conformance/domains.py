"""The arguments at which ROCm is known to differ from CUDA. The manual lists the same differences."""

from __future__ import annotations

import math
import re
from collections.abc import Callable

from tools.conformance.declarations import Overload

# It gets every number among the arguments, and says whether the results are compared.
Domain = Callable[..., bool]

_RANGES = {"char": 8, "short": 16, "long": 64}


def _fits(integer: str) -> Domain:
    bits = next((bits for name, bits in _RANGES.items() if name in integer), 32)
    lowest = 0 if "unsigned" in integer else -(2 ** (bits - 1))
    return lambda x: lowest <= x < lowest + 2**bits


def _no_nan(*numbers: float) -> bool:
    return not any(map(math.isnan, numbers))


_DOMAINS: dict[str, Domain] = {
    # CUDA or C leaves these undefined, or to the implementation.
    r"ilogbf?": _no_nan,
    r"l?lr(ound|int)f?": _fits("long"),
    r"remquof?": lambda x, y, _: abs(x) < 7 * abs(y),
    r"__fns": lambda _, base, offset: base < 32 and offset != 2**31,
    # CUDA gives another NaN, or the smallest int for one.
    r"__nv_(cvt_double2?_to_fp8(x2)?|fp8(x2)?_e5m2)|(__)?double2u?int(_r.)?": _no_nan,
    # CUDA takes a negative zero to be less than a positive one.
    r"__h(min|max)2?(_nan)?": lambda *numbers: numbers.count(0) < 2,
    # CUDA gives a NaN, or adds zero, where ROCm gives the true result.
    r"__powf": lambda x, y: 0 < x < math.inf and math.isfinite(y),
    r"atomicAdd(_block|_system)?": lambda a, b: not any(0 < abs(x) < 2**-126 for x in (a, b, a + b)),
    # ROCm's recurrence loses its accuracy where the order exceeds the argument.
    r"[jy]nf?": lambda n, x: n < 2 or n <= abs(x),
}


def domain_of(overload: Overload) -> Domain | None:
    """None where all arguments are compared."""
    if overload.area in ("half", "bfloat16") and re.match("operator .*(char|short|long)$", overload.name):
        return _fits(overload.result)  # CUDA's casts saturate.
    if overload.name.startswith("atomicAdd") and overload.result != "float":
        return None
    return next((domain for name, domain in _DOMAINS.items() if re.fullmatch(name, overload.name)), None)
