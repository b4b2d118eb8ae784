// AMD waves on the host. Each lane is a coroutine that stops at every cross-lane instruction.
//
// A wave has one program counter. Of its stopped lanes, those earliest in the program carry out
// their instruction together and the rest are masked off, so branches run one after the other and
// meet again behind them. "Earliest" compares call stacks, which takes code built with -O0 and
// frame pointers. A loop that ends in a divergent branch needs a __syncwarp() to meet again.
#include <hip/hip_runtime.h>
#include <link.h>
#include <ucontext.h>

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <vector>

dim3 threadIdx, blockIdx, blockDim, gridDim;

namespace {

constexpr size_t kStackBytes = 256 * 1024;
constexpr unsigned kMaxRounds = 200000;

enum class Instruction { start, permute, ballot, meet, block_barrier, grid_barrier, end };

struct Lane {
  dim3 thread, block;
  unsigned number = 0;
  ucontext_t context;
  std::unique_ptr<char[]> stack{new char[kStackBytes]};
  Instruction instruction = Instruction::start;
  std::vector<uintptr_t> position;  // return addresses, outermost first
  int address = 0, value = 0;
  unsigned long long result = 0;
};

struct Wave {
  unsigned block;
  std::vector<Lane*> lanes;
  std::vector<Lane*> active;

  Instruction next() const { return active.empty() ? Instruction::end : active[0]->instruction; }
};

ucontext_t scheduler;
Lane* running;
void* outermost_frame;
void (*running_kernel)(unsigned*);
unsigned* running_results;

void lane_main() {
  outermost_frame = __builtin_frame_address(0);
  running_kernel(running_results);
  running->instruction = Instruction::end;
}

unsigned long long stop_at(Instruction instruction, int address = 0, int value = 0) {
  Lane& lane = *running;
  lane.instruction = instruction;
  lane.address = address;
  lane.value = value;
  lane.position.clear();
  void* const outermost = outermost_frame;
  for (auto frame = static_cast<void**>(__builtin_frame_address(0)); frame != outermost;
       frame = static_cast<void**>(frame[0])) {
    lane.position.push_back(reinterpret_cast<uintptr_t>(frame[1]));
  }
  std::reverse(lane.position.begin(), lane.position.end());
  swapcontext(&lane.context, &scheduler);
  outermost_frame = outermost;
  return lane.result;
}

void select_active(Wave& wave) {
  wave.active.clear();
  for (Lane* lane : wave.lanes) {
    if (lane->instruction == Instruction::end) continue;
    if (!wave.active.empty() && lane->position < wave.active[0]->position) wave.active.clear();
    if (wave.active.empty() || lane->position == wave.active[0]->position) {
      wave.active.push_back(lane);
    }
  }
}

// As in hardware, a masked-off lane votes 0 and reads as 0.
void step(Wave& wave, unsigned wave_size) {
  unsigned long long votes = 0;
  int values[64] = {};
  for (const Lane* lane : wave.active) {
    votes |= static_cast<unsigned long long>(lane->value != 0) << lane->number;
    values[lane->number] = lane->value;
  }
  const bool is_ballot = wave.next() == Instruction::ballot;
  for (Lane* lane : wave.active) {
    lane->result = is_ballot ? votes : values[unsigned(lane->address) / 4 % wave_size];
    running = lane;
    threadIdx = lane->thread;
    blockIdx = lane->block;
    swapcontext(&scheduler, &lane->context);
  }
  select_active(wave);
}

// Barriers count waves, not lanes, and do not wait for waves that have ended.
std::vector<Wave*> ready_with(Wave& wave, std::vector<Wave>& waves) {
  const Instruction next = wave.next();
  if (next == Instruction::end) return {};
  if (next != Instruction::block_barrier && next != Instruction::grid_barrier) return {&wave};
  std::vector<Wave*> arrived;
  for (Wave& other : waves) {
    const bool takes_part = next == Instruction::grid_barrier || other.block == wave.block;
    if (!takes_part || other.next() == Instruction::end) continue;
    if (other.next() != next) return {};
    arrived.push_back(&other);
  }
  return arrived;
}

// __shared__ variables are this program's only thread-local ones. They start as rubbish.
int scramble_shared_memory(dl_phdr_info* program, size_t, void*) {
  for (int i = 0; i < program->dlpi_phnum; ++i) {
    const auto& segment = program->dlpi_phdr[i];
    if (segment.p_type == PT_TLS) std::memset(program->dlpi_tls_data, 0xa5, segment.p_memsz);
  }
  return 1;
}

unsigned volume(dim3 shape) { return shape.x * shape.y * shape.z; }

dim3 coordinates(unsigned index, dim3 shape) {
  return {index % shape.x, index / shape.x % shape.y, index / shape.x / shape.y};
}

}  // namespace

unsigned __builtin_amdgcn_mbcnt_lo(unsigned mask, unsigned base) {
  return base + __builtin_popcount(mask & unsigned((1ull << running->number) - 1));
}

unsigned __builtin_amdgcn_mbcnt_hi(unsigned mask, unsigned base) {
  return base + __builtin_popcount(mask & unsigned(((1ull << running->number) - 1) >> 32));
}

int __builtin_amdgcn_ds_bpermute(int byte_address, int value) {
  return int(stop_at(Instruction::permute, byte_address, value));
}

unsigned long long __ballot(int predicate) { return stop_at(Instruction::ballot, 0, predicate); }
void __builtin_amdgcn_wave_barrier() { stop_at(Instruction::meet); }
void __builtin_amdgcn_s_sleep(int) { stop_at(Instruction::meet); }
void __syncthreads() { stop_at(Instruction::block_barrier); }
void __ockl_grid_sync() { stop_at(Instruction::grid_barrier); }

// All blocks are resident at once and would share their __shared__ variables.
void simulate(void (*kernel)(unsigned*), dim3 grid, dim3 block, unsigned wave_size,
              unsigned* results) {
  running_kernel = kernel;
  running_results = results;
  gridDim = grid;
  blockDim = block;
  dl_iterate_phdr(scramble_shared_memory, nullptr);

  std::vector<Lane> lanes(volume(grid) * volume(block));
  std::vector<Wave> waves;
  for (unsigned index = 0; index < lanes.size(); ++index) {
    Lane& lane = lanes[index];
    lane.block = coordinates(index / volume(block), grid);
    lane.thread = coordinates(index % volume(block), block);
    lane.number = index % volume(block) % wave_size;
    getcontext(&lane.context);
    lane.context.uc_stack = {lane.stack.get(), 0, kStackBytes};
    lane.context.uc_link = &scheduler;
    makecontext(&lane.context, lane_main, 0);
    if (lane.number == 0) waves.push_back({index / volume(block), {}, {}});
    waves.back().lanes.push_back(&lane);
  }
  for (Wave& wave : waves) select_active(wave);

  // Waves run at different speeds, so that a missing barrier shows.
  const auto has_ended = [](const Wave& wave) { return wave.next() == Instruction::end; };
  for (unsigned round = 0; !std::all_of(waves.begin(), waves.end(), has_ended); ++round) {
    if (round == kMaxRounds) {
      std::fputs("deadlock\n", stderr);
      std::exit(1);
    }
    for (size_t index = 0; index < waves.size(); ++index) {
      if (round % (1 + 2 * (index % 3)) != 0) continue;
      for (Wave* ready : ready_with(waves[index], waves)) step(*ready, wave_size);
    }
  }
}
