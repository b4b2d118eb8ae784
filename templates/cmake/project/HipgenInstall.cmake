# Installs programs. HIPGEN_INSTALL=OFF leaves out all install rules, also those of HipgenPackage.cmake.

include_guard(GLOBAL)
cmake_policy(VERSION 3.24)

if(SKBUILD)  # a wheel holds the Python modules alone
  option(HIPGEN_INSTALL "Install libraries, headers, programs and a CMake package" OFF)
else()
  option(HIPGEN_INSTALL "Install libraries, headers, programs and a CMake package" ON)
endif()

function(_hipgen_set_install_rpath name destination)
  if(NOT CMAKE_INSTALL_RPATH)
    file(RELATIVE_PATH libraries "/prefix/${destination}" "/prefix/${CMAKE_INSTALL_LIBDIR}")
    set(origin "$ORIGIN")
    if(APPLE)
      set(origin "@loader_path")
    endif()
    set_target_properties(${name} PROPERTIES INSTALL_RPATH "${origin}/${libraries}" INSTALL_RPATH_USE_LINK_PATH ON)
  endif()
endfunction()

# A program goes to bin/, or to its own folder below that if another one has taken its name.
function(_hipgen_install_program name file folder)
  if(HIPGEN_INSTALL)
    _hipgen_get(PROGRAMS taken)
    set(destination "${CMAKE_INSTALL_BINDIR}")
    if(file IN_LIST taken)
      string(APPEND destination "/${folder}")
    endif()
    _hipgen_append(PROGRAMS "${file}")
    _hipgen_set_install_rpath(${name} "${destination}")
    install(TARGETS ${name} RUNTIME DESTINATION "${destination}")
  endif()
endfunction()
