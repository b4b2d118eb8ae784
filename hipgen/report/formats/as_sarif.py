"""The report in SARIF 2.1.0, which code scanning services show beside the source."""

from __future__ import annotations

import json
import os
from typing import Any
from urllib.parse import quote

from hipgen import __version__
from hipgen.catalog.codes import Code, load_codes
from hipgen.report.model import Finding, Report

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"


def render(report: Report, folder: str) -> str:
    """`folder` leads from the top of the repository, where those services start paths, to the project."""
    codes = load_codes()
    driver = {"name": "hipgen", "version": __version__, "rules": [_rule(*item) for item in codes.items()]}
    indices = {code: index for index, code in enumerate(codes)}
    # SARIF can mark a result as suppressed, but GitHub would open an alert for it all the same.
    shown = (finding for finding in report.findings if not finding.suppressed_by)
    results = [_result(finding, indices[finding.code], folder) for finding in shown]
    run = {"tool": {"driver": driver}, "results": results}
    return json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2) + "\n"


def _rule(name: str, code: Code) -> dict[str, Any]:
    return {
        "id": name,
        "shortDescription": {"text": code.title},
        "fullDescription": {"text": f"{code.title}, in code that is ported from CUDA to ROCm."},
        "help": {"text": f"{code.remedy[0].upper()}{code.remedy[1:]}."},
        "defaultConfiguration": {"level": code.level},
    }


def _result(finding: Finding, rule_index: int, folder: str) -> dict[str, Any]:
    path = f"{folder}/{finding.path}" if folder else finding.path
    location = {
        "artifactLocation": {"uri": quote(os.fsencode(path)), "uriBaseId": "%SRCROOT%"},
        "region": {"startLine": finding.line},
    }
    return {
        "ruleId": finding.code,
        "ruleIndex": rule_index,
        "level": finding.level,
        "message": {"text": _plain(f"{finding.message}; {finding.remedy}")},
        "locations": [{"physicalLocation": location}],
    }


def _plain(text: str) -> str:
    """In a message `{0}` is a placeholder and `[text](uri)` a link."""
    return text.replace("{", "{{").replace("}", "}}").replace("](", "] (")
