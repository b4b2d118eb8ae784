"""With relocatable device code, Clang renames a static device variable once it sees the host use it.

A device function that stands before that use keeps the old name, which then fails to link. So the host
gets a use right after the declaration.
"""

from __future__ import annotations

from collections.abc import Iterator

from hipgen.cxx.scopes import scopes
from hipgen.port.constant_variables import TAKING_A_SYMBOL
from hipgen.port.file import File
from hipgen.port.registry import rewrite
from hipgen.port.results import Edit

_USE = b"HIPGEN_USED_BY_HOST"


@rewrite(TAKING_A_SYMBOL, when=lambda source, _: b"static" in source.code)
def use_on_the_host_at_once(file: File) -> Iterator[Edit]:
    source, tokens = file.source, file.tokens
    arguments = (each for call in file.find_toolkit(TAKING_A_SYMBOL) for each in source.inside(call + 1)[:2])
    for name in source.find({tokens[each.start] for each in arguments if len(each) == 1}):
        if source.in_directive(name) or tokens[name + 1] not in (b";", b",", b"[", b"=", b"{"):
            continue
        lead, end = source.lead(name), source.next_of(name, ())
        is_on_device = b"__device__" in lead or b"__constant__" in lead
        is_plain = b"template" not in lead and b"=" not in lead and tokens[end] == b";"
        is_wanted = b"static" in lead and is_on_device and is_plain and tokens[end + 1] != _USE
        if is_wanted and scopes(source).around(name).kind in ("global", "namespace"):
            yield file.insert_after(end, b" %s(%s)" % (_USE, tokens[name]), "language/attributes")
