# The program that stands before each GPU test and skips it where there is no GPU. It asks when the test
# runs, not when it is built, since the two often happen on different machines.

include_guard(GLOBAL)
cmake_policy(VERSION 3.24)

function(_hipgen_add_device_check target backend)
  set(folder "${CMAKE_BINARY_DIR}/CMakeFiles/hipgen-device-check")
  file(CONFIGURE OUTPUT "${folder}/device_check.cpp" @ONLY CONTENT [[
// Runs the command that it is given if there is a GPU. With no command, it only says why there is none.
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <initializer_list>
#include <string>
#ifdef _WIN32
#include <process.h>
#else
#include <unistd.h>
#endif

#ifdef __HIP_PLATFORM_AMD__
#include <hip/hip_runtime_api.h>
static const char* const vendor = "AMD";
static const char* why_no_device() {
  int count = 0;
  const hipError_t status = hipGetDeviceCount(&count);
  return status != hipSuccess ? hipGetErrorString(status) : count == 0 ? "no device" : nullptr;
}
#else
#include <cuda_runtime_api.h>
static const char* const vendor = "NVIDIA";
static const char* why_no_device() {
  int driver = 0, count = 0;
  if (cudaDriverGetVersion(&driver) == cudaSuccess && driver == 0) return "no driver is installed";
  const cudaError_t status = cudaGetDeviceCount(&count);
  return status != cudaSuccess ? cudaGetErrorString(status) : count == 0 ? "no device" : nullptr;
}
#endif

static bool gpu_is_required() {
  const char* value = std::getenv("HIPGEN_REQUIRE_GPU");
  if (value == nullptr) return false;
  for (const char* off : {"", "0", "OFF", "off", "FALSE", "false", "NO", "no"}) {
    if (std::strcmp(value, off) == 0) return false;
  }
  return true;
}

static int run(char** command) {
#ifdef _WIN32
  const std::string program = command[0];
  for (char** word = command; *word != nullptr; ++word) {
    *word = _strdup(('"' + std::string(*word) + '"').c_str());  // _spawnv only joins the words
  }
  return static_cast<int>(_spawnv(_P_WAIT, program.c_str(), command));
#else
  execv(command[0], command);
  std::perror(command[0]);
  return 1;
#endif
}

int main(int argc, char** argv) {
  const char* reason = why_no_device();
  if (reason == nullptr) return argc > 1 ? run(argv + 1) : 0;
  if (argc == 1) {
    std::printf("\nNo usable %s GPU (%s): its tests cannot run here.\n", vendor, reason);
    return 0;
  }
  const bool required = gpu_is_required();
  std::printf("%s: no usable %s GPU (%s)\n", required ? "Failed, as HIPGEN_REQUIRE_GPU is set" : "Skipped",
              vendor, reason);
  return required ? 1 : 77;
}
]])
  add_executable(${target} "${folder}/device_check.cpp")
  set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "$<1:${folder}>")
  if(backend STREQUAL "cuda")
    target_link_libraries(${target} PRIVATE hipgen::cudart)
  else()
    target_link_libraries(${target} PRIVATE hipgen::hip)
  endif()
  if(NOT CMAKE_TEST_LAUNCHER AND NOT CMAKE_CROSSCOMPILING_EMULATOR)  # behind a launcher, the tests do not run where CTest does
    _hipgen_explain_skips("${folder}/${target}${CMAKE_EXECUTABLE_SUFFIX}")
  endif()
endfunction()

# CTest hides the output of a skipped test, so the check runs once more after the last test. CTestCustom.cmake
# belongs to the top-level project, and is left alone if that has written its own.
function(_hipgen_explain_skips check)
  set(file "${CMAKE_BINARY_DIR}/CTestCustom.cmake")
  set(text "# Written by HipgenTests.cmake\n")
  if(EXISTS "${file}")
    file(READ "${file}" existing)
    if(NOT existing MATCHES "^${text}")
      return()
    endif()
  endif()
  set_property(GLOBAL APPEND PROPERTY HIPGEN_DEVICE_CHECKS "${check}")
  get_property(checks GLOBAL PROPERTY HIPGEN_DEVICE_CHECKS)
  foreach(program IN LISTS checks)
    string(APPEND text "if(EXISTS [==[${program}]==])\n"
      "  list(APPEND CTEST_CUSTOM_POST_TEST [==[\"${program}\"]==])\nendif()\n")
  endforeach()
  file(WRITE "${file}" "${text}")
endfunction()
