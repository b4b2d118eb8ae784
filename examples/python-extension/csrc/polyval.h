#pragma once

#include <vector>

namespace vecmath {

using Values = std::vector<double>;

// The polynomial at each point. Its coefficients start with that of the highest power.
Values PolyvalOnCpu(const Values& coefficients, const Values& points);

// Throws std::runtime_error if the GPU fails.
Values PolyvalOnGpu(const Values& coefficients, const Values& points);

}  // namespace vecmath
