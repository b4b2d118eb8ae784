#include <cassert>

#include "difference.h"

int main() {
  std::vector<unsigned char> a(1000), b(1000);
  for (unsigned i = 0; i < a.size(); ++i) {
    a[i] = i * 7 % 256;
    b[i] = i * 13 % 256;
  }
  assert(difference_on_gpu(a, b) == difference_on_cpu(a, b));
}
