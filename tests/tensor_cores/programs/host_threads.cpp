// libcu++'s types are also for threads of the host, in files that the host compiler builds.
#include <cuda/atomic>
#include <cuda/std/barrier>
#include <cuda/std/latch>
#include <cuda/std/semaphore>
#include <thread>

cuda::atomic<long> count{0};
cuda::std::barrier<> barrier(2);
cuda::std::binary_semaphore lock(1);
cuda::std::latch done(2);
int guarded = 0;
float largest = 0;
bool is_in_step = true;

static_assert(sizeof(cuda::atomic<int>) == 4 && sizeof(cuda::barrier<cuda::thread_scope_block>) == 8, "");

void work() {
  for (int round = 1; round <= 20; ++round) {
    for (int turn = 0; turn < 1000; ++turn) {
      ++count;
      cuda::atomic_ref<float>(largest).fetch_max(float(round * turn));
      lock.acquire();
      ++guarded;
      lock.release();
    }
    barrier.arrive_and_wait();
    if (count != 2000 * round) is_in_step = false;
    barrier.arrive_and_wait();
  }
  done.count_down();
}

int main() {
  std::thread other(work);
  work();
  done.wait();
  other.join();
  return !(is_in_step && guarded == 40000 && largest == 20 * 999);
}
