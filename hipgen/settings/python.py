"""The `[python]` section."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass

from hipgen.settings import checks
from hipgen.settings.schema import SettingError, option

_PACKAGE = re.compile(r"([A-Za-z_]\w*(\.[A-Za-z_]\w*)*)?", re.ASCII)


@dataclass(frozen=True, kw_only=True)
class PythonSettings:
    packages: Mapping[str, str] = option(
        dict, 'The package of each extension module, such as `_core = "demo.ops"`.', checks.identifier
    )

    def __post_init__(self) -> None:
        for module, package in self.packages.items():
            if not _PACKAGE.fullmatch(package):
                remedy = 'name a package as `import` does, or "" for none'
                raise SettingError(f"cannot hold {package!r}", remedy, ("packages", module))
