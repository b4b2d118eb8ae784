"""Reads one release's declarations with libclang."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from clang.cindex import CursorKind, Index, TranslationUnit, TypeKind  # type: ignore[import-untyped]

from tools.name_table.declarations import Category, Declaration, Parameter, Shape, Signature

CUDA_FLAGS = ("-xc++", "-D__CUDA_BF16_TYPES_EXIST__", "-DQUALIFIERS=static inline")
# The two hipBLAS macros select the signatures that copy cuBLAS's, as they do in translated targets.
HIP_FLAGS = (
    "-xhip",
    "--cuda-host-only",
    "-nogpulib",
    "-nogpuinc",
    "-include",
    "__clang_hip_runtime_wrapper.h",
    "-D__HIP_PLATFORM_AMD__",
    "-DHIPBLAS_V2",
    "-DHIPBLAS_USE_HIP_HALF",
)
_TAGS = (CursorKind.STRUCT_DECL, CursorKind.UNION_DECL, CursorKind.CLASS_DECL, CursorKind.ENUM_DECL)
_POINTERS = (TypeKind.POINTER, TypeKind.LVALUEREFERENCE)
_ARRAYS = (TypeKind.CONSTANTARRAY, TypeKind.INCOMPLETEARRAY)
_ALIAS = re.compile(r"(?:__CUDA_API_PT\w+\()?([A-Za-z_]\w*)\)?")
_INTEGER = re.compile(r"\(*(-?(?:0x[0-9a-f]+|\d+))[ul]*\)*", re.IGNORECASE)
# The interoperability headers include these for a few types.
_GRAPHICS_HEADERS = ("GL/gl.h", "EGL/egl.h", "EGL/eglext.h")
_GRAPHICS_TYPES = """
typedef unsigned GLuint, GLenum;
typedef int EGLint;
typedef void *EGLImageKHR, *EGLStreamKHR, *EGLSyncKHR;
"""
# libclang's bindings lack the kinds of _Float16 and __bf16, and fail on meeting one.
_HALF_KINDS = (TypeKind(32), TypeKind(39))


def parse(
    include: Path, units: Sequence[Sequence[str]], flags: Sequence[str], builtin: Path
) -> dict[str, Declaration]:
    """What `units`, lists of headers and directives, declare below `include`. Later units win."""
    found: dict[str, Declaration] = {}
    stand_ins = [(f"/graphics/{header}", _GRAPHICS_TYPES) for header in _GRAPHICS_HEADERS]
    for headers in units:
        present = [header for header in headers if header.startswith("#") or (include / header).exists()]
        text = "".join(f"{line}\n" if line.startswith("#") else f"#include <{line}>\n" for line in present)
        unit = Index.create().parse(
            "unit.cpp",
            [
                *flags,
                "-std=c++17",
                "-w",
                "-ferror-limit=0",
                f"-I{include}",
                "-I/graphics",
                f"-resource-dir={builtin.parent}",
                f"-idirafter{builtin.parent}",
            ],
            unsaved_files=[("unit.cpp", text), *stand_ins],
            options=TranslationUnit.PARSE_SKIP_FUNCTION_BODIES
            | TranslationUnit.PARSE_DETAILED_PROCESSING_RECORD,
        )
        fatal = [str(problem) for problem in unit.diagnostics if problem.severity == problem.Fatal]
        if fatal:
            raise RuntimeError(fatal[0])
        found.update(_collect(unit.cursor, f"{include}/"))
    return found


def macros_in(include: Path, patterns: Sequence[str]) -> dict[str, Declaration]:
    """Macros with a body, found without parsing."""
    return {
        name: Declaration("macro", path.relative_to(include).as_posix())
        for pattern in patterns
        for path in sorted(include.glob(pattern))
        for name in re.findall(r"(?m)^\s*#\s*define\s+(\w+)(?:\(|[ \t]+[^\s/])", _text(str(path)))
    }


def _collect(root: Any, prefix: str) -> dict[str, Declaration]:
    found: dict[str, Declaration] = {}
    macros: dict[str, Declaration] = {}
    for cursor in _top_level(root):
        path = cursor.location.file.name if cursor.location.file else ""
        if not path.startswith(prefix):
            continue
        for name, declaration in _declared_by(cursor, path, path.removeprefix(prefix)):
            earlier = found.get(name)
            if declaration.kind == "macro":
                macros[name] = declaration
            elif earlier and earlier.kind == declaration.kind == "function":
                found[name] = earlier._replace(signatures=earlier.signatures + declaration.signatures)
            elif earlier and earlier.kind == "tag":
                found[name] = earlier._replace(
                    fields=declaration.fields or earlier.fields, bare=earlier.bare or declaration.bare
                )
            elif name.isidentifier():
                found[name] = declaration
    return found | {name: _resolve(macro, found, macros) for name, macro in macros.items()}


def _resolve(
    macro: Declaration, found: dict[str, Declaration], macros: dict[str, Declaration]
) -> Declaration:
    """A macro that only names another declaration, as cuMemAlloc names cuMemAlloc_v2, is that one."""
    current = macro
    for _ in macros:
        alias = _ALIAS.fullmatch(current.value)
        if alias and alias[1] in found:
            return found[alias[1]]._replace(file=macro.file)
        if not alias or alias[1] not in macros:
            break
        current = macros[alias[1]]
    return current._replace(file=macro.file)


def _top_level(cursor: Any) -> Iterator[Any]:
    for child in cursor.get_children():
        if child.kind in (CursorKind.LINKAGE_SPEC, CursorKind.UNEXPOSED_DECL):
            yield from _top_level(child)
        else:
            yield child


def _declared_by(cursor: Any, path: str, file: str) -> Iterator[tuple[str, Declaration]]:
    name = cursor.spelling
    if cursor.kind == CursorKind.MACRO_DEFINITION:
        undefined = re.compile(rf"#\s*undef\s+{name}\b").search(_text(path), cursor.extent.end.offset)
        body = "".join(token.spelling for token in list(cursor.get_tokens())[1:])
        # cuda.h undefines its aliases of versioned functions, but only when NVIDIA builds the driver.
        if body and (not undefined or f"{name}_v" in body):
            number = _INTEGER.fullmatch(body)
            value = str(int(number[1], 16 if "x" in number[1].lower() else 10)) if number else body
            yield name, Declaration("macro", file, value=value)
    elif cursor.kind in (CursorKind.FUNCTION_DECL, CursorKind.FUNCTION_TEMPLATE):
        yield name, Declaration("function", file, signatures=(_signature(cursor),))
    elif cursor.kind in (CursorKind.TYPEDEF_DECL, CursorKind.TYPE_ALIAS_DECL):
        named = cursor.underlying_typedef_type
        yield name, Declaration("typedef", file, shape=_shape(named), fields=_fields(named), bare=True)
    elif cursor.kind == CursorKind.VAR_DECL:
        yield name, Declaration("variable", file)
    elif cursor.kind in _TAGS:
        shape = _shape(cursor.type)
        # libclang calls an unnamed struct by its typedef, but `struct NAME` would not compile.
        if not _text(path).startswith(("struct", "union", "enum"), cursor.location.offset):
            yield name, Declaration("tag", file, shape=shape, fields=_fields(cursor.type))
        for member in cursor.get_children():
            if member.kind == CursorKind.ENUM_CONSTANT_DECL:
                yield (
                    member.spelling,
                    Declaration("enumerator", file, shape=shape, value=str(member.enum_value)),
                )


def _signature(function: Any) -> Signature:
    parameters = tuple(
        _parameter(child.type)._replace(optional=_has_default(child))
        for child in function.get_children()
        if child.kind == CursorKind.PARM_DECL
    )
    template = function.kind == CursorKind.FUNCTION_TEMPLATE
    return Signature(_parameter(function.result_type), parameters, function.type.spelling, template)


def _has_default(parameter: Any) -> bool:
    is_array = parameter.type.kind in _ARRAYS
    return not is_array and any(child.kind.is_expression() for child in parameter.get_children())


def _peel(type_: Any) -> tuple[Any, int]:
    depth = 0
    while type_.kind in _POINTERS + _ARRAYS:
        type_ = type_.get_pointee() if type_.kind in _POINTERS else type_.element_type
        depth += 1
    return type_, depth


def _parameter(type_: Any) -> Parameter:
    written, written_depth = _peel(type_)
    base, depth = _peel(type_.get_canonical())
    return Parameter(_shape(type_), _plain(written), written_depth, depth > 0 and base.is_const_qualified())


def _shape(type_: Any) -> Shape:
    base, depth = _peel(type_.get_canonical())
    categories: dict[Any, Category] = {
        TypeKind.VOID: "void",
        **dict.fromkeys((TypeKind.FLOAT, TypeKind.DOUBLE, *_HALF_KINDS), "real"),
        TypeKind.ENUM: "enum",
        TypeKind.RECORD: "record",
        TypeKind.FUNCTIONPROTO: "function",
        TypeKind.UNEXPOSED: "any",
    }
    category = categories.get(base.kind, "integer")
    return Shape(category, "" if category in ("function", "any") else _plain(base), depth)


def _plain(type_: Any) -> str:
    return re.sub(r"\b(const|volatile|struct|union|enum) ", "", type_.spelling)


def _fields(type_: Any, prefix: str = "") -> tuple[str, ...]:
    """Member names, with those of nested unnamed structs as `outer.inner`."""
    names: list[str] = []
    record = type_.get_canonical()
    for field in record.get_fields() if record.kind == TypeKind.RECORD else ():
        name = field.spelling if field.spelling.isidentifier() else ""
        names += [prefix + name] if name else []
        if re.search(r"\((unnamed|anonymous)", field.type.spelling):
            names += _fields(field.type, f"{prefix}{name}." if name else prefix)
    return tuple(names)


@cache
def _text(path: str) -> str:
    # Latin-1 keeps character offsets equal to libclang's byte offsets.
    return Path(path).read_bytes().decode("latin-1")
