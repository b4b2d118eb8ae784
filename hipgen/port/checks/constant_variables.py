"""A `const __constant__` variable can have its value on the host or be a symbol, but not both."""

from __future__ import annotations

from collections.abc import Iterator

from hipgen.port.constant_variables import constants
from hipgen.port.file import File
from hipgen.port.registry import check
from hipgen.port.results import Site


@check([b"__constant__"])
def constants_on_the_host(file: File) -> Iterator[Site]:
    for constant in constants(file.source, file.context.symbols):
        if constant.host_reads and not constant.drops_attributes:
            name = file.tokens[constant.name].decode(errors="replace")
            message = f"the host's value of the constant {name} is undefined on ROCm"
            yield file.site(constant.host_reads[0], "constant-on-host", "warning", message)
