"""A tree with its settings, its scan and its plan."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from hipgen.base.watch import Watch
from hipgen.catalog.libraries import Catalog
from hipgen.scan import Scan
from hipgen.settings import Config
from hipgen.settings.model import Settings

if TYPE_CHECKING:
    from hipgen.plan.model import Plan


@dataclass(frozen=True)
class Project:
    root: Path
    config: Config
    catalog: Catalog
    scan: Scan
    watch: Watch

    @property
    def settings(self) -> Settings:
        return self.config.settings

    @cached_property
    def plan(self) -> Plan:
        from hipgen.plan.planner import plan

        return plan(self.scan, self.config, self.catalog)
