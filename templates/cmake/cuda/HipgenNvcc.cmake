# Tries nvcc before CMake does, because enable_language() can only stop, and seldom says why.

include_guard(GLOBAL)

# Step: settles ARCHITECTURES, LINK_FOLDER and HOST_COMPILER.
function(_hipgen_check_nvcc backend)
  _hipgen_language(language ${backend})
  set(nvcc "${HIPGEN_${backend}_COMPILER}")
  set(version "${HIPGEN_${backend}_COMPILER_VERSION}")
  _hipgen_nvidia_architectures(architectures ${backend})
  if(NOT architectures AND NOT architectures STREQUAL "OFF")
    return()
  endif()
  _hipgen_link_wheel_libraries(${backend})

  _hipgen_user_flags(user_flags ${language})
  _hipgen_host_compilers(hosts ${language})
  set(first_error "")
  foreach(host IN LISTS hosts)
    _hipgen_trial(trial "__global__ void kernel(float* x) { *x = sqrtf(*x); }\n"
      "${nvcc}" -forward-unknown-to-host-compiler "-ccbin=${host}" ${user_flags})
    if(NOT trial_ERROR)
      _hipgen_fact(${backend} HOST_COMPILER "${host}")
      return()
    elseif(NOT first_error)
      set(first_host "${host}")
      set(first_error "${trial_ERROR}")
      set(first_output "${trial_OUTPUT}")
    endif()
    if(NOT first_output MATCHES "unsupported (GNU|clang) version|host_config\\.h")
      break()
    endif()
  endforeach()

  set(reinstall "${HIPGEN_${backend}_REINSTALL}")
  if(first_output MATCHES "gcc versions later than ([0-9]+)")
    _hipgen_problem(${backend} host-compiler-too-new
      "nvcc ${version} takes GCC up to ${CMAKE_MATCH_1}, and ${first_host} is newer"
      "install g++-${CMAKE_MATCH_1}, then export ${language}HOSTCXX=g++-${CMAKE_MATCH_1}")
  elseif(first_output MATCHES "unsupported (clang|Microsoft Visual Studio) version[^\n]*")
    string(REGEX REPLACE " The nvcc flag.*" "" complaint "${CMAKE_MATCH_0}")
    _hipgen_problem(${backend} host-compiler-too-new "nvcc ${version} refuses ${first_host}: ${complaint}"
      "install a compiler that it takes, then export ${language}HOSTCXX=<that compiler>")
  elseif(first_output MATCHES "mathcalls\\.h[^\n]*exception specification[^\n]* function \"([a-z0-9]+)")
    _hipgen_problem(${backend} host-compiler-too-new
      "this system's C library is too new for nvcc ${version}: they declare ${CMAKE_MATCH_1} differently"
      "install a newer nvcc, or add noexcept to the functions that it names in its crt/math_functions.h")
  elseif(first_output MATCHES "Unsupported \\.version[^\n]*")
    _hipgen_problem(${backend} mixed-versions
      "the parts of nvcc ${version} come from different CUDA releases (ptxas: ${CMAKE_MATCH_0})" "${reinstall}")
  else()
    _hipgen_problem(${backend} broken-compiler
      "nvcc ${version} with ${first_host} cannot compile a kernel: ${first_error}"
      "${reinstall}, or choose another host compiler with ${language}HOSTCXX")
  endif()
endfunction()

# The host compilers to try: the user's choice alone, or else the project's C++ compiler, so that all
# objects share one ABI, and after it every GCC on PATH, newest first.
function(_hipgen_host_compilers result language)
  if(CMAKE_${language}_HOST_COMPILER)
    set(hosts "${CMAKE_${language}_HOST_COMPILER}")
  elseif(NOT "$ENV{${language}HOSTCXX}" STREQUAL "")
    get_filename_component(hosts "$ENV{${language}HOSTCXX}" PROGRAM)
    if(NOT hosts)
      set(hosts "$ENV{${language}HOSTCXX}")
    endif()
  else()
    set(hosts "${CMAKE_CXX_COMPILER}")
    set(folders "")
    _hipgen_append_from_environment(folders PATH)
    foreach(folder IN LISTS folders)
      _hipgen_append_matches(hosts "${folder}" "g++-[0-9]*")
    endforeach()
  endif()
  set(${result} "${hosts}" PARENT_SCOPE)
endfunction()

# nvcc and CMake link with -lcudart from lib64, but a wheel has only lib/libcudart.so.13. A folder of
# links in the build folder fills the gap, and site-packages stays as it is.
function(_hipgen_link_wheel_libraries backend)
  set(root "${HIPGEN_${backend}_CUDA_ROOT}")
  if(WIN32 OR NOT root MATCHES "/nvidia/cu[0-9]+$")
    return()
  endif()
  # Not below CMakeFiles: CMake forgets the link folders that it sees there.
  set(links "${CMAKE_BINARY_DIR}/hipgen-cuda-links")
  file(MAKE_DIRECTORY "${links}")
  set(libraries "")
  _hipgen_append_matches(libraries "${root}/lib" "lib*.a")
  _hipgen_append_matches(libraries "${root}/lib" "lib*.so.[0-9]*")
  foreach(library IN LISTS libraries)
    cmake_path(GET library FILENAME name)
    string(REGEX REPLACE "\\.so\\.[0-9.]+$" ".so" name "${name}")
    file(CREATE_LINK "${library}" "${links}/${name}" SYMBOLIC COPY_ON_ERROR)
  endforeach()
  _hipgen_fact(${backend} LINK_FOLDER "${links}")
endfunction()
