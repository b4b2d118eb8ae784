"""What the report says of barriers, pipelines, locks and matrix products."""

import pytest
from findings import expect, report
from trees import MAIN

BARRIER = "#include <cuda/barrier>\n__shared__ cuda::barrier<cuda::thread_scope_block> bar;\n"
PRODUCT = """
    #include <mma.h>
    using namespace nvcuda;
    __global__ void k(half* a) {
      wmma::mma_sync(c, a, b, c);  // note matrix-subnormals
      wmma::mma_sync(c, a, b, c);
    }"""

BODIES = {
    "all threads wait": """
        if (threadIdx.x == 0) init(&bar, blockDim.x);
        for (int i = 0; i < n; ++i) { if (i > 2 && blockIdx.x) bar.arrive_and_wait(); }""",
    "a warp for each role": """
        const int me = threadIdx.x, which = me / 32;
        if (which == 0) {
          for (;;) { bar.arrive_and_wait(); }  // warning wait-in-wave
        } else if (n) {
          bar.wait(bar.arrive());  // warning wait-in-wave
        } else
          bar.arrive_and_wait();  // warning wait-in-wave""",
    "without braces": """
        if (threadIdx.x < 32) bar.arrive_and_wait();  // warning wait-in-wave
        else bar.arrive_and_wait();  // warning wait-in-wave
        bar.arrive_and_wait();""",
    "a wave for each role": """
        const int which = threadIdx.x / 32;
        if (which < 2) { bar.arrive_and_wait(); } else { bar.arrive_and_wait(); }
        if (block.thread_rank() >= 128) bar.arrive_and_wait();
        if (threadIdx.x >> 6 == 1) bar.arrive_and_wait();""",
    "all arrive and one waits": """
        auto token = bar.arrive();
        if (threadIdx.x == 0) { bar.wait(cuda::std::move(token)); }""",
    "some leave": """
        if (threadIdx.x >= n) { bar.arrive_and_drop(); return; }  // warning wait-in-wave
        bar.arrive_and_wait();""",
    "a thread's own pipeline": """
        auto pipe = cuda::make_pipeline();
        if (threadIdx.x < n) { pipe.producer_acquire(); pipe.consumer_wait(); }""",
    "a shared pipeline": """
        const auto job = is_odd(tid) ? cuda::pipeline_role::producer : cuda::pipeline_role::consumer;
        auto pipe = cuda::make_pipeline(block, &state, job);
        if (job == cuda::pipeline_role::consumer) { pipe.consumer_wait(); }  // warning wait-in-wave""",
    "primitives": """
        if (threadIdx.y) { while (!__mbarrier_test_wait(p, token)) {} }  // warning wait-in-wave""",
    "locks": """
        cuda::binary_semaphore<cuda::thread_scope_block>* lock;
        lock->acquire();  // warning lock-in-warp
        while (flag.exchange(1)) {}  // warning lock-in-warp
        if (threadIdx.x == 0) { lock->acquire(); while (flag.test_and_set()) {} }
        while (next.exchange(n) != n) {}""",
    "what is not supplied": """
        cuda::device::barrier_arrive_tx(bar, 1, 16);  // error libcudacxx
        bar.try_wait_for(token, limit);  // error libcudacxx
        cuda::std::mdspan<int, Shape> view;  // error libcudacxx
        nvcuda::experimental::pipeline old;  // error no-twin
        int ptx = 0, extents = mine::expected;""",
}


@pytest.mark.parametrize("body", BODIES.values(), ids=BODIES)
def test_kernel(tmp_path, body):
    expect(tmp_path, f"{BARRIER}__global__ void k(int n) {{{body}\n}}")


def test_roles_that_are_functions(tmp_path):
    text = """
        __device__ void meet() { bar.arrive_and_wait(); }
        template <int N> __device__ void produce() { meet(); }
        __device__ void log() {}
        __global__ void k() {
          if (threadIdx.x < warpSize) { log(); produce<2>(); }  // warning wait-in-wave
          else meet();  // warning wait-in-wave
          produce<1>();
        }"""
    expect(tmp_path, BARRIER + text)


def test_threads_of_the_host_are_independent(tmp_path):
    expect(tmp_path, BARRIER + "void work(int tid) { if (tid == 0) bar.arrive_and_wait(); }")


def test_waits_in_ptx(tmp_path):
    text = """
        __device__ void wait(long* p) { asm("mbarrier.test_wait.b64 done, [%0], 0;" :: "l"(p)); }
        __global__ void k(long* p) { if (threadIdx.x < 32) wait(p); }"""
    made = report(tmp_path, {"main.cu": f"{text}\n{MAIN}"})
    assert [each.line for each in made.findings if each.code == "wait-in-wave"] == [3]


def test_a_warp_is_a_whole_wave_on_radeon(tmp_path):
    text = "__global__ void k() { if (threadIdx.x < 32) bar.arrive_and_wait(); }"
    expect(tmp_path, BARRIER + text, arch=["gfx1100"])


def test_gfx90a_flushes_subnormal_operands(tmp_path):
    expect(tmp_path, PRODUCT, arch=["gfx90a"])


def test_other_gpus_do_not(tmp_path):
    expect(tmp_path, PRODUCT.replace("note", ""), arch=["gfx942", "gfx1100"])
