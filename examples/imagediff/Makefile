compare: tests/difference_gpu_test.cc src/difference.cu src/difference.cc src/difference.h
	nvcc -Isrc -o $@ $(filter-out %.h,$^)
