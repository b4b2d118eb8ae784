from __future__ import annotations

import json
from argparse import Namespace

from hipgen.base.diagnostics import emit, printable
from hipgen.pipeline.project import load


def run(arguments: Namespace) -> int:
    scan = load(arguments.directory).scan
    emit(scan.diagnostics)
    if arguments.json:
        fields = ("path", "kind", "role", "kind_reason", "role_reason")
        files = [{field: getattr(file, field) for field in fields} for file in scan.files.values()]
        print(json.dumps({"files": files}, indent=2))
    else:
        for file in scan.files.values():
            print(f"{file.kind:<5} {file.role:<8} {printable(file.path)}")
    return 0
