"""Compares the name table with hipify-perl's, and says what settles each disagreement.

    python benchmarks/names_vs_hipify_perl.py PATH/TO/hipify-perl [--list]

Exits 1 if nothing settles one.
"""

from __future__ import annotations

import argparse
import re
import sys
from collections import Counter
from functools import cache
from pathlib import Path

from hipgen.catalog.names import NameTable
from hipgen.catalog.names.builtin import builtin_table

GENERATOR = Path(__file__).parent.parent / "tools" / "name_table"
AGREE = "the same"
UNSETTLED = "unsettled"


def read_renames(script: Path) -> dict[str, str]:
    """The identifiers that hipify-perl renames by default."""
    body = re.search(r"(?ms)^sub simpleSubstitutions .*?^}", script.read_text(encoding="utf-8"))
    pairs = re.findall(r'subst\("(\w+)", "(\w+)"', body[0] if body else "")
    return {cuda: hip for cuda, hip in pairs if cuda != hip}


@cache
def read_reasons(file: str) -> list[tuple[re.Pattern[str], str]]:
    lines = (GENERATOR / file).read_text(encoding="utf-8").splitlines()
    rows = [line.split("\t") for line in lines if not line.startswith("#")][1:]
    return [(re.compile(row[0]), row[-1]) for row in rows]


def reason(file: str, cuda: str) -> str:
    return next((text for pattern, text in read_reasons(file) if pattern.fullmatch(cuda)), "")


def settle(cuda: str, theirs: str, table: NameTable) -> tuple[str, str]:
    """The kind of outcome, and its reason."""
    if cuda in table.names and table.names[cuda].hip == theirs:
        return AGREE, ""
    if text := reason("data/exceptions.tsv", cuda) or reason("data/disagreements.tsv", cuda):
        return "another twin, or none, for a recorded reason", text
    if f"not {theirs} (" in (text := reason("differences.tsv", cuda)):
        return "its twin has another signature", text
    if theirs not in table.hip_names:
        return "its twin is in none of the ROCm headers read", ""
    return UNSETTLED, ""


def main() -> int:
    parser = argparse.ArgumentParser(description="Compares the name table with hipify-perl's.")
    parser.add_argument("hipify_perl", type=Path, help="the hipify-perl script")
    parser.add_argument("--list", action="store_true", help="print every disagreement")
    arguments = parser.parse_args()
    renames = read_renames(arguments.hipify_perl) if arguments.hipify_perl.is_file() else {}
    if not renames:
        parser.error(f"{arguments.hipify_perl} is not a hipify-perl script")

    table = builtin_table()
    outcomes: Counter[str] = Counter()
    for cuda, theirs in sorted(renames.items()):
        outcome, why = settle(cuda, theirs, table)
        outcomes[outcome] += 1
        if outcome == UNSETTLED or (arguments.list and outcome != AGREE):
            ours = table.names[cuda].hip if cuda in table.names else ""
            print(cuda, theirs, ours or "-", why or outcome, sep="\t")
    print(f"hipify-perl renames {len(renames)} names:")
    for outcome, count in outcomes.most_common():
        print(f"{count:6}  {outcome}")
    extra = sum(name.hip not in ("", cuda) for cuda, name in table.names.items() if cuda not in renames)
    print(f"hipgen renames {extra} more")
    return 1 if outcomes[UNSETTLED] else 0


if __name__ == "__main__":
    sys.exit(main())
