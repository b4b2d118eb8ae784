"""Writes templates/cmake/toolchains/HipgenDevices.cmake from hipgen/data/devices.tsv."""

from __future__ import annotations

from hipgen.base.resources import TEMPLATES
from hipgen.catalog.architectures import PRODUCT_NOISE, devices, product_key

MODULE = TEMPLATES / "cmake" / "toolchains" / "HipgenDevices.cmake"
TEXT = """\
# What the build needs of hipgen's table of GPUs, from which this file is made.

include_guard(GLOBAL)

# Sets _hipgen_devices to rows of "target/first release that builds it/first that does not/products",
# and _hipgen_product_noise to the words that are left out of product names.
macro(_hipgen_device_table)
  set(_hipgen_product_noise "{noise}")
  set(_hipgen_devices
{rows})
endmacro()
"""


def render() -> str:
    rows = [
        f'    "{known.target}/{known.since}/{known.dropped}/{" ".join(map(product_key, known.products))}"'
        for known in devices().values()
    ]
    return TEXT.format(noise=PRODUCT_NOISE, rows="\n".join(rows))


if __name__ == "__main__":
    MODULE.write_text(render(), encoding="utf-8")
