project('scale', 'c', 'cpp', 'cuda', default_options: ['warning_level=3'])
cuda = dependency('cuda', version: '>=11', modules: ['cudart'])

scale = static_library('scale', 'scale.cu', 'factor.cu', cuda_args: ['-rdc=true'])
executable('program', 'main.cpp', 'status.c', link_with: scale, dependencies: cuda)
