# Turns OpenMP on for a target's C, CUDA and HIP files, since CMake's OpenMP target serves only C++.

include_guard(GLOBAL)
cmake_policy(VERSION 3.24)

function(_hipgen_use_openmp name backend)
  separate_arguments(flags NATIVE_COMMAND "${OpenMP_CXX_FLAGS}")
  list(JOIN flags "$<COMMA>" joined)
  target_compile_options(${name} PRIVATE "$<$<COMPILE_LANGUAGE:C>:${flags}>")
  if(backend STREQUAL "cuda" OR (backend STREQUAL "rocm" AND HIPGEN_HIP_PLATFORM STREQUAL "nvidia"))
    target_compile_options(${name} PRIVATE "$<$<COMPILE_LANGUAGE:CUDA,HIP>:-Xcompiler=${joined}>")
  elseif(backend STREQUAL "rocm")
    # Clang's runtime also serves GCC's code, but not the other way round, so it is linked first.
    get_filename_component(compiler "${CMAKE_HIP_COMPILER}" REALPATH)
    get_filename_component(llvm "${compiler}/../.." ABSOLUTE)
    find_library(HIPGEN_omp_LIBRARY omp HINTS "${llvm}/lib" NO_DEFAULT_PATH)
    if(HIPGEN_omp_LIBRARY)
      target_compile_options(${name} PRIVATE "$<$<COMPILE_LANGUAGE:HIP>:-fopenmp>")
      target_link_libraries(${name} PRIVATE "${HIPGEN_omp_LIBRARY}")
    else()
      message(WARNING "${name}: the HIP compiler has no OpenMP runtime, so its files ignore #pragma omp.\n"
        "  Remedy: install libomp-dev for ${compiler}, or AMD's openmp-extras-dev\n")
    endif()
  endif()
endfunction()
