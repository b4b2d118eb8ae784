#include "polyval.h"

namespace vecmath {

Values PolyvalOnCpu(const Values& coefficients, const Values& points) {
  Values results;
  for (double x : points) {
    double sum = 0;
    for (double coefficient : coefficients) sum = sum * x + coefficient;
    results.push_back(sum);
  }
  return results;
}

}  // namespace vecmath
