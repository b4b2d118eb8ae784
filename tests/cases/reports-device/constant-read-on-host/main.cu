struct Limits { int most; };
const __constant__ Limits limits = {77};
Limits on_the_host() { return limits; }
__global__ void read(int* out) { *out = limits.most; }
int main() {
  volatile int most = on_the_host().most;
  return most != 77;
}
