__global__ void f(unsigned* x) { asm("ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%0}, [%1];" : "=r"(x[0]) : "r"(x[1])); }
void fast() { f<<<1, 1>>>(nullptr); }
