"""What translates and builds, and yet may not do on an AMD GPU what it does on NVIDIA's."""

from __future__ import annotations

import re
from collections.abc import Iterator

from hipgen.catalog.knowledge import listed
from hipgen.catalog.rules import load_rules
from hipgen.port.text import next_token
from hipgen.report.aim import Aim
from hipgen.report.detect.subject import Subject
from hipgen.report.model import Place, Site

_WARP_TOPICS = ("warp/intrinsics", "warp/cub", "warp/cub_items")
_TESTS_FOR_HIP = re.compile(r"HIP|ROCM|AMDGCN|GFX9")
_OWN_WARP_SIZE = re.compile(
    rb"(?:#[ \t]*define[ \t]+|\b(?:int|unsigned|u?int32_t|size_t)\s+)"
    rb"((?i:\w{0,40}(?:warp|wave(?:front)?)_?(?:size|width)))"
    rb"[ \t]*=?[ \t(]*(64|warpSize|__AMDGCN_WAVEFRONT_SIZE_*)[uU]?[ \t)]*[;\n]"
)
_WIDE_WARP = re.compile(rb"wa(?:rp|ve|vefront)_?(?:size|width)[ \t=(]+(?:64|warpsize|__amdgcn)")
_PROPERTY_QUERY = "cudaGetDeviceProperties"
_MAJOR_TESTED = re.compile(rb"(?:\.|->)major\s*(?:[<>]=?|[=!]=)\s*\d")


class Differences:
    def __init__(self, aim: Aim) -> None:
        rules = load_rules()
        self._wide_waves, self._native = aim.has_wide_waves(), aim.native_warps
        # By what each name becomes, because the project's own and those of a HIP branch stay as they are.
        self._warp_names = {
            rule.becomes: name
            for name, rule in rules.items()
            if rule.topic in _WARP_TOPICS and not name.startswith(("asm ", "<")) and name != "__syncwarp"
            if self._native and self._wide_waves
        }
        self._hints = {
            name for name, rule in rules.items() if rule.topic == "runtime/cache_hints" and "L2" in name
        }
        self._hints.add("cudaStreamAttributeAccessPolicyWindow")
        self._textureless = [target for target in aim.targets if target in listed("targets_without_textures")]
        self.words = listed("capability_queries").union(
            self._hints,
            {_PROPERTY_QUERY},
            (name.partition("::")[0] for name in self._warp_names.values()),
            listed("texture_functions") if self._textureless else (),
        )

    def suspects(self, subject: Subject) -> bool:
        tests_for_hip = _TESTS_FOR_HIP.search(" ".join(subject.facts.tested_macros))
        return self._wide_waves and not self._native and tests_for_hip is not None

    def sites(self, subject: Subject) -> Iterator[Site]:
        if self._textureless:
            yield from self._textures(subject)
        if subject.is_hip:
            return
        if self._warp_names and not self.words.isdisjoint(subject.words):
            yield from self._native_warps(subject)
        if self.suspects(subject):
            yield from _own_warp_sizes(subject)
        for word in subject.original.words(hints) if (hints := subject.words & self._hints) else ():
            message = f"{word.text.decode()} does nothing: ROCm cannot keep data in the L2 cache"
            yield Site(subject.original.place(word.start), "ignored-hint", "note", message)
        yield from _capabilities(subject)

    def _textures(self, subject: Subject) -> Iterator[Site]:
        names = subject.words & listed("texture_functions")
        for word in subject.original.words(names) if names else ():
            view, name = subject.original, word.text.decode()
            if next_token(view.code, word.end) in (b"(", b"<"):
                message = f"{name} needs texture hardware, which {self._textureless[0]} does not have"
                yield Site(view.place(word.start), "textures", "error", message, name, device_only=True)

    def _native_warps(self, subject: Subject) -> Iterator[Site]:
        view = subject.translated
        for use in re.finditer(rb"(?i)hipgen_\w+(?:::\w+)?", view.code):
            name = self._warp_names.get(use[0].decode())
            if name and view.is_code(use.start()):
                verb = "is 64" if name == "warpSize" else "spans 64 lanes"
                message = f'{name} {verb} on a 64-lane wave, since rocm.warp_size is "native"'
                yield Site(view.place(use.start()), "warp-width", "warning", message)


def _own_warp_sizes(subject: Subject) -> Iterator[Site]:
    if not _WIDE_WARP.search(subject.source.lower()):
        return
    view = subject.original
    for found in _OWN_WARP_SIZE.finditer(view.code):
        if found.start() in view.hip_only:
            message = f"{found[1].decode()} is the wave's width on ROCm, but translated warps have 32 lanes"
            yield Site(
                Place(view.line(found.start(1))), "own-warp-size", "warning", message, device_only=True
            )


def _capabilities(subject: Subject) -> Iterator[Site]:
    names = subject.words & listed("capability_queries")
    offsets = [word.start for word in subject.original.words(names)] if names else []
    if _PROPERTY_QUERY in subject.words and b"major" in subject.source:
        offsets += [test.start() for test in _MAJOR_TESTED.finditer(subject.original.code)]
    for offset in sorted(offsets)[:1]:  # one note a file is enough
        message = "an AMD GPU gives its gfx generation as its compute capability: 9.0 for gfx90a"
        yield Site(subject.original.place(offset), "compute-capability", "note", message)
