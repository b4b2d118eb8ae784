cmake_minimum_required(VERSION 3.10)
project(scale C CXX)
find_package(CUDA 9.0 REQUIRED)

set(CUDA_SEPARABLE_COMPILATION ON)
cuda_add_library(scale STATIC scale.cu factor.cu OPTIONS -arch=sm_35)
cuda_add_executable(program main.cpp status.c)
target_link_libraries(program scale)
install(TARGETS program DESTINATION .)
