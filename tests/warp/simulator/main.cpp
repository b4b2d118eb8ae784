// Runs the translated calls of the header CALLS on waves of argv[1] lanes, and prints the results.
#include <hip/hip_runtime.h>

#include <cstdlib>

#include CALLS

int main(int, char** argv) {
  for (const Call& call : calls()) {
    std::vector<unsigned> results(call.threads());
    simulate(call.kernel, call.grid, call.block, std::atoi(argv[1]), results.data());
    print(call, results.data());
  }
}
