#include <cuda/atomic>
#include <cuda/barrier>
#include <cuda/pipeline>
#include <cuda/std/cstdint>
#include <cuda/std/limits>
#include <cuda/std/type_traits>

using namespace cuda::std;
static_assert(is_same_v<make_unsigned_t<int64_t>, uint64_t> && is_same_v<common_type_t<int, float>, float>);
static_assert(numeric_limits<int8_t>::min() == -128 && numeric_limits<uint64_t>::max() == ~0ul);
static_assert(numeric_limits<int>::max() == 2147483647 && numeric_limits<bool>::max());
static_assert(numeric_limits<float>::epsilon() == 0x1p-23f && numeric_limits<double>::digits == 53);

extern "C" __global__ void kernel(int* out, cuda::std::atomic<int>* count) {
  cuda::atomic_ref<int, cuda::thread_scope_device>(*out).fetch_add(count->load(), memory_order_relaxed);
}
