"""Records a project's own build in a scratch copy, and writes the settings that give the same targets.

scratch    makes the copy and a toolkit whose programs are `tools`, and runs the build
tools      stands in for nvcc and the C and C++ compilers, and notes each call in the `journal`
artifacts  reads the journal as programs and libraries
outputs    finds the files that the build generated, and how
describe   turns both into settings, which `write` stores and `verify` compares with the recording
"""
