__device__ float factor(int index) { return 2.0f * index; }
