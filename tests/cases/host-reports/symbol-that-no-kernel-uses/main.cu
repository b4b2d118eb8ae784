static __constant__ int unused_table[4];
int main() {
  const int values[4] = {1, 2, 3, 4};
  return cudaMemcpyToSymbol(unused_table, values, sizeof values) != cudaSuccess;
}
