__global__ void f(unsigned* x) { asm("wgmma.fence.sync.aligned;" : "=r"(x[0]) : "r"(x[1])); }
void fast() { f<<<1, 1>>>(nullptr); }
