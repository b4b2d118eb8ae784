# Run by scikit-build-core when hipgen is installed. If it fails, hipgen is installed without _passes.
cmake_minimum_required(VERSION 3.26...4.1)
project(hipgen_lexer LANGUAGES C)

find_package(Python REQUIRED COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})
if(SKBUILD_SABI_COMPONENT)
  set(stable_abi USE_SABI 3.10)
endif()
python_add_library(_passes MODULE ${stable_abi} WITH_SOABI _passes.c _split.c)
target_compile_features(_passes PRIVATE c_std_99)
install(TARGETS _passes DESTINATION hipgen/cxx/lexer)
