"""What a program calls for the inline PTX in a source that it compiles while it runs.

`templates/compat/hipgen/rtc/inline_ptx.h` is the caller. Built programs depend on this format.
"""

from __future__ import annotations

import sys
from argparse import Namespace

from hipgen.catalog.names.builtin import builtin_table
from hipgen.cxx.source import Source
from hipgen.port.translator import Translator


def run(_: Namespace) -> int:
    text, topics = Translator(builtin_table()).translate_ptx(Source(sys.stdin.buffer.read()))
    includes = "".join(f"#include <hipgen/{topic}.h>\n" for topic in sorted(topics))
    sys.stdout.buffer.write(includes.encode() + b"\0" + text)
    return 0
