#include "../csrc/polyval.h"

int main() {
  vecmath::Values points;
  for (int i = -500; i < 500; ++i) points.push_back(i / 4.0);  // quarters, so that nothing is rounded
  return vecmath::PolyvalOnGpu({2, -3, 1}, points) != vecmath::PolyvalOnCpu({2, -3, 1}, points);
}
