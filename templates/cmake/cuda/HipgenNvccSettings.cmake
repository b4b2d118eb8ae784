# Refuses the settings that this CMake cannot pass to nvcc, before CMake stops with an error of its own.

include_guard(GLOBAL)

# Step: checks the architectures, and the highest C++ standard of the backend's device code.
function(_hipgen_check_nvcc_settings backend)
  set(upgrade "run 'hipgen build', which brings its own CMake, or pip install --upgrade cmake")
  foreach(architecture IN LISTS HIPGEN_${backend}_ARCHITECTURES)
    set(needed 0)
    if(architecture MATCHES "^[0-9]+a")
      set(needed 3.25)
    elseif(architecture MATCHES "^[0-9]+f" AND CMAKE_VERSION VERSION_LESS 4.0)
      set(needed 3.31.8)
    elseif(architecture MATCHES "^[0-9]+f")
      set(needed 4.0.2)
    endif()
    if(CMAKE_VERSION VERSION_LESS needed)
      _hipgen_problem(${backend} cmake-too-old
        "the architecture ${architecture} needs CMake ${needed}, and this is ${CMAKE_VERSION}" "${upgrade}")
      return()
    endif()
  endforeach()

  set(standard "${_hipgen_default_${backend}_STANDARD}")
  if(NOT standard GREATER 17)
    return()
  endif()
  _hipgen_run(help "${HIPGEN_${backend}_COMPILER}" --help)
  if(NOT help_OUTPUT MATCHES "c\\+\\+${standard}")
    _hipgen_problem(${backend} unsupported-standard
      "nvcc ${HIPGEN_${backend}_COMPILER_VERSION} does not know C++${standard}"
      "install a newer CUDA, or set a lower 'standard' under [cuda] in hipgen.toml")
    return()
  endif()
  # CMake's own description of nvcc has a line for each standard that it can ask for.
  _hipgen_append_matches(descriptions "${CMAKE_ROOT}/Modules/Compiler" "NVIDIA*.cmake")
  foreach(description IN LISTS descriptions)
    file(STRINGS "${description}" lines REGEX "${standard}_STANDARD_COMPILE_OPTION")
    if(lines)
      return()
    endif()
  endforeach()
  _hipgen_problem(${backend} cmake-too-old "CMake ${CMAKE_VERSION} cannot ask nvcc for C++${standard}" "${upgrade}")
endfunction()
