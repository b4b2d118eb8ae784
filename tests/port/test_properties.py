"""Seeded random sources: what translation never changes, and that nothing crashes it or slows it down."""

import random
import re
import time

import pytest

from hipgen.cxx import lexer
from hipgen.cxx.source import Source

TWINS = {b"cudaMalloc": b"hipMalloc", b"cudaStream_t": b"hipStream_t", b"CUDA_SUCCESS": b"hipSuccess"}
LINE_ENDS = [b"\n", b"\r\n", b"\r"]
# Whole tokens, comments and literals, in which no name is the toolkit's.
INERT = [
    b"my_cudaMalloc",
    b"cudaMalloc\xc3\xa9",
    b"1'000'000",
    b"'\"'",
    b"'\\''",
    b'"cudaMalloc \\" \xff\x00"',
    b'u8R"x(cudaMalloc )" \n cudaMalloc)x"',
    b"/* cudaMalloc * / \r\n \xe9 */",
    b"// cudaMalloc \\\n cudaMalloc \n",
    b"a < < b",
]
FRAGMENTS = [
    *TWINS,
    *INERT,
    *LINE_ENDS,
    *b"warpSize __shfl_sync __CUDA_ARCH__ __CUDACC__ __HIPCC__ CUDA_VERSION CUresult cudaError_t".split(),
    *b"CUdeviceptr cub WarpScan thrust cuda CUFFT_LICENSE_ERROR atomicMax __launch_bounds__ float2".split(),
    *b"__device__ operator case int enum struct namespace using typedef template defined asm wmma".split(),
    *b'x 700 { } ( ) ; , : :: = == + * & < > << >> <<< >>> ## . \\ " \' /* */ // R"( )" <cuda.h>'.split(),
    *b"__global__ __shared__ curandState cublasContext void max return 0 - % [ ] .y".split(),
    lexer.BYTE_ORDER_MARK,
    b"\0",
    *(b"\n#" + name for name in b"if ifdef ifndef elif else endif define undef include error".split()),
    b'asm("mov.u32 %0, %laneid;" : "=r"(x));',
]


def soup(seed, separators=(b" ", b" ", b"")):
    chance = random.Random(seed)
    some = chance.sample(FRAGMENTS, chance.randint(3, 40))
    return b"".join(chance.choice(some) + chance.choice(separators) for _ in range(chance.randint(1, 150)))


@pytest.mark.parametrize("seed", range(4))
def test_only_the_toolkits_tokens_change(translator, seed):
    chance = random.Random(seed)
    for _ in range(200):
        tokens = chance.choices([*TWINS, *INERT], k=chance.randint(1, 40))
        gaps = [chance.choice([b" + ", b"(", b"-\t", *(b"/ " + end for end in LINE_ENDS)]) for _ in tokens]
        mark = chance.choice([b"", lexer.BYTE_ORDER_MARK])
        source = b"".join(token + gap for token, gap in zip(tokens, gaps, strict=True))
        expected = b"".join(TWINS.get(token, token) + gap for token, gap in zip(tokens, gaps, strict=True))
        assert translator.translate(mark + source).text == mark + expected


@pytest.mark.parametrize("seed", range(4))
def test_any_text_keeps_its_lines_comments_and_literals(translator, seed):
    for number in range(1000):
        source = soup(1000 * seed + number)
        translation = translator.translate(source)
        text = translation.text
        assert all(finding.place.line > 0 for finding in translation.findings)
        assert re.findall(rb"\r|\n", text) == re.findall(rb"\r|\n", source), source
        # A quote directly after a name is no C++, and may or may not be taken for a digit separator.
        if not re.search(rb"include|\w'", source.replace(b"1'000'000", b"")):
            assert not_code(text) == not_code(source), source


def not_code(text):
    masked = lexer.mask(text)
    return bytes(byte for byte, left in zip(text, masked, strict=True) if byte != left)


@pytest.mark.parametrize("seed", range(4))
def test_translating_twice_changes_nothing(translator, seed):
    for number in range(1000):
        source = soup(1000 * seed + number, [b" "])
        once = translator.translate(source).text
        assert translator.translate(once).text == once, source


def test_random_bytes_pass_through(translator):
    chance = random.Random(0)
    for _ in range(300):
        source = chance.randbytes(chance.randint(0, 2000))
        assert translator.translate(source).text == source


def cpu_time(translator, source):
    start = time.process_time()
    translator.own_names(Source(source))
    assert translator.translate(source).findings is not None
    return time.process_time() - start


REPEATED = [
    b'"',
    b"'",
    b"/*",
    b'R"x(',
    b"\\",
    b" ",
    b"<",
    b"< ",
    b"<<<(",
    b"#",
    b"#include <",
    b"##",
    b"operator ",
    b"asm(",
    b"{int warpSize;",
    b"(int warpSize,",
    b"enum{cudaSuccess,",
    b"struct cudaExtent ",
    b"namespace n{int cudaFree();",
    b"using namespace a::",
    b"case cudaSuccess:case CUDA_SUCCESS:",
    b"CUdeviceptr a,",
    b"CUdeviceptr a=",
    b"float4{",
    b"__device__ int f(int);int f(int){}",
    b"__device__ HD f(",
    b"float2 a[]={{1},",
    b"float2 a,",
    b"__device__ T max(T a,",
    b"__device__ curandState s[",
    b"#define cudaFree ",
    b"#if __CUDA_ARCH__>700\n__isConstant\n",
    b"#elif __CUDA_ARCH__>700\n__isConstant\n",
    b"#if __CUDACC__\n#elif __HIP__\n#endif\n",
    *(soup(seed)[:60] for seed in range(10)),
]


@pytest.mark.parametrize("piece", REPEATED, ids=range(len(REPEATED)))
def test_time_is_linear(translator, piece):
    """Sixteen times the text would take 256 times as long if anything were quadratic."""

    def source(size):
        count = size // len(piece)
        head = b"struct S { int warpSize; }; float2 v; CUresult r; cudaError_t e;\n#if __CUDA_ARCH__\n"
        return head + piece * count + b"\n#endif" * (1 + count * piece.startswith(b"#if"))

    small = cpu_time(translator, source(8_000))
    assert cpu_time(translator, source(128_000)) < 80 * small + 0.25
