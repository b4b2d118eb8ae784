"""Prints, as JSON, what the CUDA driver says of itself and its GPUs.

This runs as a process of its own, since a broken driver crashes or hangs whatever loads it.
"""

from __future__ import annotations

import ctypes
import json
import sys

# Values of CUdevice_attribute
INTEGRATED, CAPABILITY_MAJOR, CAPABILITY_MINOR = 18, 75, 76


def query() -> dict[str, object]:
    try:
        driver = ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError:
        return {"loaded": False}
    version, count = ctypes.c_int(), ctypes.c_int()
    driver.cuDriverGetVersion(ctypes.byref(version))
    status = driver.cuInit(0) or driver.cuDeviceGetCount(ctypes.byref(count))
    return {
        "loaded": True,
        "status": status,
        "version": f"{version.value // 1000}.{version.value % 1000 // 10}" if version.value else "",
        "devices": [describe(driver, index) for index in range(count.value)],
    }


def describe(driver: ctypes.CDLL, index: int) -> dict[str, object]:
    device, memory, name = ctypes.c_int(), ctypes.c_size_t(), ctypes.create_string_buffer(256)
    driver.cuDeviceGet(ctypes.byref(device), index)
    driver.cuDeviceGetName(name, len(name), device)
    driver.cuDeviceTotalMem_v2(ctypes.byref(memory), device)

    def attribute(number: int) -> int:
        value = ctypes.c_int()
        driver.cuDeviceGetAttribute(ctypes.byref(value), number, device)
        return value.value

    return {
        "name": name.value.decode(errors="replace"),
        "target": f"sm_{attribute(CAPABILITY_MAJOR)}{attribute(CAPABILITY_MINOR)}",
        "memory_mib": memory.value >> 20,
        "integrated": bool(attribute(INTEGRATED)),
    }


if __name__ == "__main__":
    print("\nanswer:", json.dumps(query()))
