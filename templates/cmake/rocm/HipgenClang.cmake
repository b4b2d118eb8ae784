# Finds the Clang that goes with a ROCm, and tries it before CMake does.

include_guard(GLOBAL)

# Step: finds COMPILER, COMPILER_VERSION and the FLAGS that lead it to HIP and the device libraries.
function(_hipgen_find_clang backend)
  set(root "${HIPGEN_ROCM_ROOT}")
  _hipgen_first_existing(clang
    "${root}/lib/llvm/bin/clang++" "${root}/lib/llvm/bin/clang++.exe" "${root}/llvm/bin/clang++"
    "${root}/bin/clang++.exe")
  set(hipcc_ERROR "")
  set(flags "")
  if(NOT clang AND EXISTS "${root}/bin/hipcc")
    # A distribution keeps Clang elsewhere, and only its hipcc knows which one and with what flags.
    _hipgen_run(hipcc env -u HIP_PATH "ROCM_PATH=${root}" HIP_PLATFORM=amd HIPCC_VERBOSE=1
      "${root}/bin/hipcc" --offload-arch=gfx900 --version -c query.hip)
    if(hipcc_OUTPUT MATCHES "hipcc-cmd: ([^\n]+)")
      separate_arguments(flags UNIX_COMMAND "${CMAKE_MATCH_1}")
      list(POP_FRONT flags clang)
      list(FILTER flags INCLUDE REGEX "^--(hip-version|hip-device-lib-path)=")
    endif()
  endif()

  _hipgen_chosen_compiler(chosen setting HIP)
  if(chosen MATCHES "hipcc[^/]*$")
    _hipgen_problem(ROCM broken-compiler "${setting} names hipcc, which CMake refuses"
      "unset ${setting}, or name Clang itself: ${clang}")
    return()
  elseif(chosen)
    set(clang "${chosen}")
  elseif(NOT clang AND hipcc_ERROR)
    _hipgen_problem(ROCM broken-compiler "${root}/bin/hipcc does not work: ${hipcc_ERROR}"
      "reinstall it, or name Clang with -DCMAKE_HIP_COMPILER=<clang++> or HIPCXX")
    return()
  elseif(NOT clang)
    _hipgen_problem(ROCM runtime-only "the ROCm in ${root} has a runtime but no compiler"
      "sudo apt install hipcc, or name a Clang with HIPCXX")
    return()
  endif()

  _hipgen_fact(ROCM COMPILER "${clang}")
  _hipgen_run(query "${clang}" --version)
  if(query_OUTPUT MATCHES "clang version ([0-9]+\\.[0-9]+\\.[0-9]+)")
    _hipgen_fact(ROCM COMPILER_VERSION ${CMAKE_MATCH_1})
    _hipgen_record_clang_flags("${clang}" ${CMAKE_MATCH_1} "${flags}")
    return()
  elseif(NOT query_ERROR)
    set(query_ERROR "it is not Clang")
  endif()
  _hipgen_problem(ROCM broken-compiler "${clang} does not work: ${query_ERROR}"
    "reinstall it, or name another with -DCMAKE_HIP_COMPILER=<clang++> or HIPCXX")
endfunction()

# Every folder is named, or Clang would follow a ROCM_PATH or HIP_PATH left over from another ROCm.
function(_hipgen_record_clang_flags clang version hipcc_flags)
  set(root "${HIPGEN_ROCM_ROOT}")
  set(flags "--rocm-path=${root}" ${hipcc_flags})
  if(version VERSION_GREATER_EQUAL 16)  # older ones do not read HIP_PATH, and fail on Debian with this flag
    list(APPEND flags "--hip-path=${root}")
  endif()
  if(NOT flags MATCHES "--hip-device-lib-path=" AND "$ENV{HIP_DEVICE_LIB_PATH}" STREQUAL "")
    _hipgen_run(query "${clang}" -print-resource-dir)
    string(STRIP "${query_OUTPUT}" resources)
    _hipgen_first_existing(bitcode "${root}/amdgcn/bitcode" "${root}/lib/llvm/amdgcn/bitcode"
      "${resources}/amdgcn/bitcode" "${resources}/lib/amdgcn/bitcode")
    if(bitcode)
      list(APPEND flags "--hip-device-lib-path=${bitcode}")
    endif()
  endif()
  if(UNIX)
    # GCC links position-independent programs by default, and not every Clang compiles for that.
    list(APPEND flags -fPIC)
  endif()
  _hipgen_fact(ROCM FLAGS "${flags}")
endfunction()

# Step: settles ARCHITECTURES, and compiles a kernel.
function(_hipgen_check_clang backend)
  set(clang "${HIPGEN_ROCM_COMPILER}")
  cmake_path(GET HIPGEN_ROCM_RUNTIME PARENT_PATH libraries)
  if(NOT CMAKE_GENERATOR MATCHES "Make|Ninja")
    _hipgen_problem(ROCM unsupported-generator "CMake cannot build HIP with ${CMAKE_GENERATOR}"
      "cmake --fresh -G Ninja")
    return()
  elseif(WIN32 AND NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
    _hipgen_problem(ROCM mixed-compilers "on Windows, CMake cannot mix HIP's Clang with another C++ compiler"
      "cmake --fresh -G Ninja \"-DCMAKE_CXX_COMPILER=${clang}\"")
    return()
  elseif(NOT EXISTS "${libraries}/cmake/hip-lang/hip-lang-config.cmake")
    _hipgen_problem(ROCM no-runtime "${libraries}/cmake lacks the hip-lang package, which CMake needs"
      "install HIP's development package (libamdhip64-dev, or AMD's hip-dev)")
    return()
  endif()

  _hipgen_user_flags(user_flags HIP)
  set(command "${clang}" ${HIPGEN_ROCM_FLAGS} ${user_flags} -x hip)
  _hipgen_amd_architectures(architectures "${command}")
  if(NOT architectures)
    return()
  endif()

  list(GET architectures 0 first)
  _hipgen_trial(trial "#include <hip/hip_runtime.h>\n__global__ void kernel(float* x) { *x = sqrtf(*x); }\n"
    ${command} --offload-arch=${first} --cuda-device-only)
  set(pair "Clang ${HIPGEN_ROCM_COMPILER_VERSION} with HIP ${HIPGEN_ROCM_VERSION}")
  if(trial_OUTPUT MATCHES "'(cmath|cstdlib)' file not found|Could not find standard C\\+\\+ header")
    # Clang takes its C++ library from the newest GCC, even from one that has none.
    _hipgen_run(query ${command} -v)
    string(REGEX MATCH "Selected GCC installation: [^\n]*/([0-9]+)[.0-9]*\n" gcc "${query_OUTPUT}")
    _hipgen_problem(ROCM no-standard-library "${clang} finds no C++ standard library"
      "sudo apt install libstdc++-${CMAKE_MATCH_1}-dev")
  elseif(trial_ERROR MATCHES "/include/c\\+\\+/([0-9]+)")
    _hipgen_problem(ROCM host-compiler-too-new "${pair} cannot read the headers of GCC ${CMAKE_MATCH_1}"
      "install an older g++, then export HIPFLAGS=--gcc-install-dir=<its folder in /usr/lib/gcc>")
  elseif(trial_ERROR)
    _hipgen_problem(ROCM broken-compiler "${pair} cannot compile a kernel: ${trial_ERROR}"
      "install compiler, headers and device libraries from one ROCm release")
  endif()
endfunction()
