#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include "polyval.h"

namespace {

#if VECMATH_WITH_CUDA
constexpr const char* kBackend = "cuda";
constexpr auto kPolyval = vecmath::PolyvalOnGpu;
#elif VECMATH_WITH_HIP
constexpr const char* kBackend = "rocm";
constexpr auto kPolyval = vecmath::PolyvalOnGpu;
#else
constexpr const char* kBackend = "cpu";
constexpr auto kPolyval = vecmath::PolyvalOnCpu;
#endif

}  // namespace

PYBIND11_MODULE(_core, module) {
  using namespace pybind11::literals;
  module.attr("backend") = kBackend;
  module.def("polyval", kPolyval, "coefficients"_a, "points"_a, "The polynomial at each point.");
  module.def("polyval_reference", vecmath::PolyvalOnCpu, "coefficients"_a, "points"_a, "The same, on the CPU.");
}
