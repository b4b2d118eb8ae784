import pytest
from findings import PTX, expect, kernel
from trees import MAIN

SINGLE_FILES = {
    "ptx": kernel(PTX, "error inline-ptx"),
    "ptx over several lines": r"""
        __global__ void k(int x) {
          asm volatile(  // error inline-ptx
              "{\n\t.reg .pred p;\n\t"
              "@p ret;}" :: "r"(x));
        }""",
    "ptx of a special register": kernel('int n; asm("mov.u32 %0, %%smid;" : "=r"(n));', "error inline-ptx"),
    "ptx that is ported": kernel('unsigned n; asm("mov.u32 %0, %%laneid;" : "=r"(n)); asm("trap;");'),
    "other assembly": """
        int renamed() __asm__("other_name");
        void host() { asm volatile("pause"); asm("fence.i"); asm("vadd.f32 q0, q1, q2"); }
        __global__ void k(int x) { asm volatile("" ::: "memory"); asm("v_mov_b32 %0, 0" : "=v"(x)); }""",
    "text is not code": f'// {PTX}\nconst char* text = R"({PTX} cudnnCreate nvcuda)";',
    "dynamic parallelism": """
        __global__ void child() {}
        __global__ void parent() {
          child<<<1, 1>>>();  // error dynamic-parallelism
          cudaDeviceSynchronize();  // error dynamic-parallelism
        }
        void host() { parent<<<1, 1>>>(); cudaDeviceSynchronize(); }""",
    "dynamic parallelism in other shapes": """
        #define LAUNCH(kernel) kernel<<<1, 1>>>()
        struct Node { __device__ void visit() { child << <1, 1>> >(); } };  // error dynamic-parallelism
        __global__ void parent() { LAUNCH(child); }  // error dynamic-parallelism
        __global__ void grow(void** p) { cudaMalloc(p, 4); }
        __global__ void ask(int* p) { cudaGetDevice(p); }  // error dynamic-parallelism
        void host() { LAUNCH(parent); }""",
    "ptx through a macro": """
        #define ASM __asm__ __volatile__
        #define EMIT(...) asm(__VA_ARGS__)
        void host() { EMIT("pause"); }
        __global__ void k(int x) {
          ASM("mov.u32 %0, %%smid;" : "+r"(x));  // error inline-ptx
          EMIT("mov.u32 %0, %%smid;" : "+r"(x));  // error inline-ptx
          asm("mov.u32 %0, %laneid;" : "=r"(lanes[index(x) + 1]));
        }""",
    "shared memory from constants": """
        constexpr int rows = 1'600, columns = 13;
        struct Tile { static constexpr int cells = rows * columns; };
        __global__ void k() {}
        void f() { k<<<1, 1, static_cast<size_t>(Tile::cells) * 4>>>(); }  // warning shared-memory""",
    "rocwmma on ROCm": """
        #ifdef __HIP_PLATFORM_AMD__
        namespace wmma = rocwmma;
        #else
        #include <mma.h>
        using namespace nvcuda;
        #endif
        __global__ void k() { wmma::mma_sync(c, a, b, c); }""",
    "libcu++": """
        #include <cuda/std/mdspan>  // error libcudacxx
        cuda::std::dextents<int, 2> shape;  // error libcudacxx""",
    "atomics of 16 bytes": """
        struct alignas(16) Pair { long a, b; };
        __global__ void k(Pair* pairs, float4* points, void* any, int* counts) {
          atomicExch(pairs + 1, Pair{});  // error no-twin
          atomicCAS_system(reinterpret_cast<int4*>(any), int4{}, int4{});  // error no-twin
          atomicExch(&(points[1].x), 1.f), atomicExch((int*)points, 1), atomicExch(counts + pairs->a, 1);
        }""",
    "a namespace cuda of one's own": """
        #include <thrust/sort.h>
        namespace cuda { struct barrier {}; }
        cuda::barrier mine;""",
    "clusters": """
        __global__ void __cluster_dims__(2) k() {  // error clusters
          cooperative_groups::this_cluster().sync();  // error clusters
        }""",
    "no twin": """
        #include <npp.h>  // error no-twin-header
        void f() { cusolverMgCreate(nullptr); }  // error no-twin
        __global__ void k(float* x) { *x = __pm0(*x, 1); }  // error no-twin""",
    "members": """
        struct Mine { int seamlessCubemap; } mine;
        void f(cudaTextureDesc* textures, const cudaDeviceProp& device) {
          textures[1].seamlessCubemap = 1;  // error no-twin
          mine.seamlessCubemap = textures->sRGB + device.sharedMemPerBlockOptin;
          cudaMemsetParams listed = {to, pitch, value, 4, width, 1};  // error member-order
          cudaMemsetParams empty = {0}, named = {.dst = to, .pitch = pitch};
          cub::PtxVersion(version);  // error no-twin
          cub::DeviceFor::Bulk(count, work);  // error newer-rocm
        }""",
    "other meanings": """
        cublasOperation_t pass(cublasOperation_t) noexcept;
        auto flip = (cublasOperation_t)transposed;  // warning enum-value
        auto side = static_cast<cublasSideMode_t>(1);  // warning enum-value
        template <class V> __device__ V operator*(const V& a, V b);  // warning vector-operator
        template <class T> Matrix<T> operator*(Matrix<T> a, float4 b);
        __global__ void k() { cub::LoadDirectWarpStriped(0, in, items); }  // warning wave-stripes""",
    "a register of NVIDIA's": kernel('float y; asm volatile("" : "+f"(y));'),
    "supplied by the layer": """
        #include <cooperative_groups/reduce.h>
        void CUDART_CB f(cudaError_t status) {
          switch (status) { case cudaErrorTooManyPeers: break; }
          int version = CUDART_VERSION;
        }""",
    "the project's own": """
        int cusolverMgCreate(int) { return 0; }
        struct Handle { int cudnnDestroy; };
        int f(Handle h, int nvcuda) { return cusolverMgCreate(h.cudnnDestroy + nvcuda); }""",
    "a stand-in that ROCm compiles": """
        #ifdef __HIPCC__
        __device__ float __pm0(float a, float b) { return a + b; }
        #define __isConstant(a, b) ((a) * (b))
        #else
        #define __isGridConstant(a, b) ((a) - (b))
        #endif
        __global__ void k(float* x) { *x = __pm0(*x, __isConstant(1, 2)); }
        __global__ void l(float* x) { *x = __isGridConstant(*x, 1); }  // error no-twin""",
    "cudnn": """
        #include <cudnn.h>  // error cudnn
        cudnnHandle_t handle;  // error cudnn""",
    "launch bounds": """
        __global__ void __launch_bounds__(max(1, 256)) one() {}
        __global__ void __launch_bounds__(256, 4) two() {}  // note launch-bounds""",
    "compiling at run time": """
        void f() { nvrtcCompileProgram(program, 0, nullptr); }  // note runtime-compilation""",
    "loading any file": "void f(char* path) { cuModuleLoad(&module, path); }  // warning nvidia-binary",
    "loading PTX": 'void f() { cuModuleLoad(&module, "kernel.ptx"); }  // error nvidia-binary',
    "loading PTX on CUDA only": """
        #ifdef __HIPCC__
        const char* path = "kernel.hsaco";
        #else
        const char* path = "kernel.ptx";
        #endif
        void f() { cuModuleLoad(&module, path); }  // warning nvidia-binary""",
    "dlopen": 'void f() { dlopen("libcuda.so.1", 2); dlopen("libm.so", 2); }  // warning nvidia-library',
    "#error": """
        #if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 900
        #error "needs Hopper"  // error error-directive
        #endif
        #if !defined(__CUDACC__) || __SOME_COMPILER__
        #error "not known to be reached"
        #endif""",
    "own warp size": """
        #ifdef __HIP_PLATFORM_AMD__
        constexpr int kWarpSize = 64;  // warning own-warp-size
        #else
        constexpr int kWarpSize = 32;
        #endif""",
    "hints and capability": """
        void f(cudaDeviceProp p) {
          cudaCtxResetPersistingL2Cache();  // note ignored-hint
          cudaGetDeviceProperties(&p, 0);
          if (p.major >= 9) {}  // note compute-capability
        }""",
}


@pytest.mark.parametrize("name", SINGLE_FILES)
def test_single_file(tmp_path, name):
    expect(tmp_path, SINGLE_FILES[name])


def test_lines_count_in_the_original_with_any_line_ends(tmp_path):
    text = "\ufeff/* one\r\ntwo */\r\n#define A \\\r\n  1\r\n" + kernel(PTX, "error inline-ptx")
    expect(tmp_path, text)


def test_names_of_one_line_share_a_finding_with_a_remedy_of_their_kind(tmp_path):
    made = expect(tmp_path, kernel("cusolverMgCreate(cusolverMgDestroy(x));", "error no-twin"))
    assert made.findings[0].message == "ROCm has no cusolverMgCreate, cusolverMgDestroy"
    assert "hipSOLVER" in made.findings[0].remedy


def test_an_atomic_of_16_bytes_may_be_the_projects_own(tmp_path):
    header = (
        "inline __device__ double2 atomicExch(double2* to, double2 value) { return locked(to, value); }\n"
    )
    main = '#include "own.cuh"\n__global__ void k(double2* p) { atomicExch(p, p[1]); }\n'
    expect(tmp_path, {"own.cuh": header, "main.cu": main + MAIN})


def test_a_mapping_of_the_users_is_a_twin(tmp_path):
    settings = '[rocm.mappings]\ncusolverMgCreate = "mine"\n__pm0 = "mine"\n'
    settings += '[rocm.header_mappings]\n"npp.h" = "mine.h"\n'
    expect(tmp_path, "#include <npp.h>\n" + kernel("cusolverMgCreate(__pm0(x, x));"), settings)


def test_a_header_of_the_tree_is_not_the_toolkits(tmp_path):
    expect(tmp_path, {"main.cu": '#include "mma.h"\n' + MAIN, "mma.h": "int mma;\n"})


@pytest.mark.parametrize(
    ("version", "mark"), [("5.2", "error newer-rocm"), ("6.3", "warning newer-rocm"), ("6.4", ""), ("7", "")]
)
def test_a_name_is_an_error_only_where_a_later_release_is_known_to_lack_it(tmp_path, version, mark):
    text = f"void f() {{ cudaStreamBeginCaptureToGraph(); }} // {mark}\n__nv_bfloat16 supplied;"
    expect(tmp_path, text, f'[report]\nrocm_version = "{version}"\n')


def test_hip_version_is_the_one_aimed_at(tmp_path):
    expect(tmp_path, "#if HIP_VERSION >= 70000000\nvoid f() { cusolverMgCreate(); }\n#endif")


def test_cuda_in_hand_written_hip(tmp_path):
    text = """
        #include <hip/hip_runtime.h>
        #include <thrust/sort.h>
        #include <cuda_runtime.h>  // error cuda-in-hip
        #define cudaFree hipFree
        int main() {
          cudaFree(nullptr);
          cudaDeviceReset();  // error cuda-in-hip
          return warpSize;
        }"""
    expect(tmp_path, {"main.hip": text})


@pytest.mark.parametrize(
    ("settings", "mark"),
    [
        ('warp_size = "native"', "warning warp-width"),
        ('warp_size = "native"\narchitectures = ["gfx1100"]', ""),
        ("", ""),
    ],
)
def test_native_warps(tmp_path, settings, mark):
    text = f"""
        __global__ void k(int* out, cudaDeviceProp p) {{
          out[threadIdx.x / warpSize] = 1;  // {mark}
          *out = __ballot_sync(~0u, 1);  // {mark}
          cub::WarpReduce<int>::TempStorage storage;  // {mark}
          *out = p.warpSize;
        }}"""
    expect(tmp_path, text, f"[rocm]\n{settings}\n")


@pytest.mark.parametrize(("version", "mark"), [("5.2", "error newer-rocm"), ("6.4", "")])
def test_members_that_came_later(tmp_path, version, mark):
    text = f"""
        int f(cudaDeviceProp device) {{
          int engines = device.asyncEngineCount;  // {mark}
          return device.regsPerMultiprocessor;
        }}"""
    expect(tmp_path, text, f'[report]\nrocm_version = "{version}"\n')
