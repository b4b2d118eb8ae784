"""Findings for code that builds for ROCm and then fails or differs."""

import pytest
from findings import expect

from hipgen.catalog.names.builtin import builtin_table
from hipgen.port.checks.differences import differences

FILES = {
    "locks": """
        __device__ void lock(int* mutex) {
          while (atomicCAS(mutex, 0, 1) != 0) {}  // warning lock-in-warp
        }
        __device__ void unused(int* mutex) { while (atomicCAS(mutex, 0, 1)); }
        __global__ void k(int* mutex, int* total) {
          lock(mutex);
          do {} while (!(atomicExch(mutex, LOCKED) == 0));  // warning lock-in-warp
          if (threadIdx.x % 32 == 0) while (atomicCAS(mutex, 0u, 1u));  // warning lock-in-warp
          if (threadIdx.x == 0) while (atomicCAS(mutex, 0, 1));
          if (!threadIdx.x) { { while (atomicExch(mutex, 1)); } }
          int seen = *total, before;
          while ((seen = atomicCAS(total, before = seen, seen * 2)) != before) {}
          for (bool done = false; !done;)
            if (atomicCAS(mutex, 0, 1) == 0) { done = true; atomicExch(mutex, 0); }
        }""",
    "a hook by a macro": """
        #define HOOK(name, parameters) CUresult name parameters { return call(#name); }
        void* call(const char* name) { return dlsym(RTLD_NEXT, name); }  // error interposition
        HOOK(cuMemFree, (CUdeviceptr address))""",
    "a hook by a definition": """
        void* real = dlsym(RTLD_NEXT, "cudaFree");  // error interposition
        cudaError_t cudaFree(void* address) { return call(real, address); }""",
    "a hook for another library": """
        void note(cudaError_t, cudaStream_t, int);
        void* malloc(size_t size) { cudaFree(0); return call(dlsym(RTLD_NEXT, "malloc"), size); }""",
    "constants": """
        extern __constant__ const int elsewhere[2];
        __constant__ const int both[] = {1, 2};
        int f(int* copy) {
          cudaMemcpyFromSymbol(copy, both, sizeof(both));
          return both[1] +  // warning constant-on-host
            elsewhere[0];  // warning constant-on-host
        }""",
    "grids": """
        #define BLOCK 1024
        constexpr long long items = 1ll << 33, fitting = (1 << 22) - 1;
        __global__ void k() {}
        void f(cudaDeviceProp device, int unknown) {
          k<<<items / BLOCK, BLOCK>>>();  // error grid-size
          k<<<fitting, BLOCK>>>();
          k<<<unknown, BLOCK>>>();
          k<<<device.maxGridSize[0], 256>>>();  // warning grid-size
        }""",
    "atomics without mapped memory": "__global__ void k(int* x) { atomicMin(x, 1); }",
    "atomics with mapped memory": """
        __global__ void k(int* x) {
          atomicOr(x, 1);  // warning host-memory-atomic
          atomicAdd(x, 1);
        }
        void f(int** x) { cudaHostAlloc(x, 4, cudaHostAllocMapped); }""",
    "callbacks": """
        void release(void* memory) { cudaFree(memory); }  // warning call-in-callback
        void log(cudaStream_t, cudaError_t status, void*) { puts(cudaGetErrorString(status)); }
        void f(cudaStream_t stream, void* memory) {
          cudaLaunchHostFunc(stream, &release, memory);
          cudaStreamAddCallback(stream, log, 0, 0);
          cudaLaunchHostFunc(stream, [](void* p) {
            if (p) { cudaFreeHost(p); }  // warning call-in-callback
          }, memory);
          cudaFree(memory);
        }""",
    "listed names": """
        void f(cudaError_t status, cudaTextureDesc how) {
          cudaMallocMipmappedArray(&array, &format, extent, 4);  // error call-fails
          cudaGraphicsGLRegisterBuffer(&resource, buffer, 0);  // warning no-graphics
          if (status == cudaErrorAssert) {}  // warning assert-status
          switch (status) { case cudaErrorAssert: break; }
          curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_DEFAULT);  // note other-random-numbers
          cusolverDnDDgesv(solver, n, &iterations);  // note unset-output
          how.addressMode[0] = cudaAddressModeWrap;
          how.addressMode[1] = cudaAddressModeClamp;  // warning texture-sampling
          how.addressMode[2] = cudaAddressModeWrap;
        }""",
    "capability": """
        void f(cudaDeviceProp p) {
          cudaGetDeviceProperties(&p, 0);
          if (p.major >= 7) {}
          if (p.major == 9) {}  // note compute-capability
        }""",
    "NVML": """
        #define NVML_CHECK(call) call
        void f(nvmlDevice_t nvmlHandle) {
          NVML_CHECK(nvmlDeviceGetPowerUsage(nvmlHandle, &milliwatts));
          nvmlEnableState_t state;  // error no-twin
          nvmlDeviceGetNvLinkState(nvmlHandle, 0, &state);  // error no-twin
        }""",
}


@pytest.mark.parametrize("name", FILES)
def test_findings(tmp_path, name):
    expect(tmp_path, FILES[name])


def test_a_later_rocm_and_a_radeon_differ_less(tmp_path):
    text = """
        void f(cudaTextureDesc how) {
          cudaMallocMipmappedArray(&array, &format, extent, 4);  // warning call-fails
          cudaGraphicsGLRegisterBuffer(&resource, buffer, 0);
          how.addressMode[0] = cudaAddressModeWrap;
          how.addressMode[1] = cudaAddressModeClamp;
        }"""
    expect(tmp_path, text, '[report]\nrocm_version = "10.0"', ["gfx1100"])


def test_an_older_rocm_loses_the_error_of_a_launch(tmp_path):
    text = """
        __global__ void k() {}
        void f() {
          k<<<1, 1>>>();
          cudaDeviceSynchronize();
          cudaGetLastError();  // warning last-error-lost
          k<<<1, 1>>>();
          cudaPeekAtLastError();
          cudaGetLastError();
        }"""
    expect(tmp_path, text, '[report]\nrocm_version = "6.2"')


def test_every_listed_name_is_cudas():
    assert [name for name in differences() if name.decode() not in builtin_table().names] == []
