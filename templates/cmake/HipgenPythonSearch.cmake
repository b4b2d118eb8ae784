# Finds Python, and the binding libraries that are installed for it.

include_guard(GLOBAL)
cmake_policy(VERSION 3.24)

# Unless Python_EXECUTABLE names one, it takes the Python of the first environment that has `package`.
# A macro, because nanobind's CMake package reads the variables that FindPython sets.
macro(_hipgen_find_python package)
  if(NOT Python_EXECUTABLE AND NOT Python_ROOT_DIR)
    _hipgen_choose_python("${package}")
  endif()
  find_package(Python QUIET COMPONENTS Interpreter Development.Module)
  if(Python_FOUND)
    set(_hipgen_suffix .so)
    if(WIN32)
      set(_hipgen_suffix .pyd)
    endif()
    if(SKBUILD_SOABI)
      string(PREPEND _hipgen_suffix ".${SKBUILD_SOABI}")
    elseif(Python_SOABI)
      string(PREPEND _hipgen_suffix ".${Python_SOABI}")
    endif()
    set_property(GLOBAL PROPERTY _HIPGEN_PYTHON_SUFFIX "${_hipgen_suffix}")
  endif()
endmacro()

function(_hipgen_choose_python package)
  _hipgen_environments(environments)
  foreach(environment IN LISTS environments)
    _hipgen_first_existing(python
      "${environment}/bin/python" "${environment}/Scripts/python.exe" "${environment}/python.exe")
    if(python AND package)
      _hipgen_python_package_folder(folder "${python}" ${package})
    endif()
    if(python AND (folder OR NOT package))
      set(Python_EXECUTABLE "${python}" CACHE FILEPATH "The Python that modules are built for" FORCE)
      return()
    endif()
  endforeach()
endfunction()

function(_hipgen_python_package_folder variable python package)
  execute_process(COMMAND "${python}" -c "import ${package}; print(${package}.__path__[0])"
    WORKING_DIRECTORY "${CMAKE_BINARY_DIR}/CMakeFiles"
    OUTPUT_VARIABLE folder OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  file(TO_CMAKE_PATH "${folder}" folder)
  set(${variable} "${folder}" PARENT_SCOPE)
endfunction()

# A search as those of HipgenSearch.cmake. The system's copy serves where Python has none.
function(_hipgen_search_binding_library)
  _hipgen_find_python(${arg_PYTHON})
  if(NOT Python_FOUND)
    set(problem "there is no Python with its headers (python3-dev)" PARENT_SCOPE)
    return()
  endif()
  _hipgen_python_package_folder(folder "${Python_EXECUTABLE}" ${arg_PYTHON})

  # Not cached: pip builds in an environment that is gone the next time.
  find_path(_hipgen_headers "${arg_HEADER}" HINTS "${folder}/include" NO_CACHE)
  set(include_dirs "${_hipgen_headers}" PARENT_SCOPE)
  if(arg_PYTHON STREQUAL "nanobind")  # it has a part to compile
    if(folder)
      set(nanobind_DIR "${folder}/cmake")
    endif()
    find_package(nanobind CONFIG QUIET)
    if(nanobind_FOUND)
      nanobind_build_library(nanobind-static)
      set(include_dirs "" PARENT_SCOPE)
      set(links nanobind-static Python::Module PARENT_SCOPE)
      return()
    endif()
  elseif(_hipgen_headers)
    set(links Python::Module PARENT_SCOPE)
    return()
  endif()
  set(problem "it is not installed for ${Python_EXECUTABLE}" PARENT_SCOPE)
endfunction()
