#include <cstdio>

#include "scale.h"

int main(int argc, char**) {
  if (argc > 1) scale(nullptr, dim3(2), cudaStreamPerThread);
  const bool agree = layout_in_c() == LAYOUT && layout_in_cuda() == LAYOUT;
  std::printf("%s, and the types %s\n", status_in_c(), agree ? "agree" : "differ");
}
