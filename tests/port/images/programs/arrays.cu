// The host's calls: every copy to and from an array, the queries, views, and what CUDA refuses.
#include "recording.h"

constexpr int width = 11, height = 7, depth = 5, row = 4 * width;
const cudaChannelFormatDesc two_shorts = format_of(cudaChannelFormatKindSigned, 16, 2);

cudaArray_t random_array(size_t rows, size_t slices, unsigned flags = 0) {
  cudaArray_t array;
  MUST(cudaMalloc3DArray(&array, &two_shorts, make_cudaExtent(width, rows, slices), flags));
  copy_array(array, random_bytes(row * height * depth).data(), cudaMemcpyHostToDevice);
  return array;
}

// Records all that a copy could have changed.
template <class Copy>
void try_copy(const char* name, size_t rows, size_t slices, Copy copy) {
  begin(name);
  const cudaArray_t a = random_array(rows, slices), b = random_array(rows, slices);
  auto host = random_bytes(4096);
  const OnDevice<unsigned char> device(random_bytes(4096));
  printf("%s, ", copy(a, b, host.data(), device.data) == 0 ? "succeeds" : "fails");
  MUST(cudaDeviceSynchronize());
  for (cudaArray_t array : {a, b}) record_array(array, row * at_least_1(rows) * at_least_1(slices));
  for (unsigned char byte : host) record(byte);
  for (unsigned char byte : device.read()) record(byte);
  MUST(cudaFreeArray(a));
  MUST(cudaFreeArray(b));
  end();
}

#define COPY(name, rows, slices, ...) \
  try_copy(name, rows, slices,        \
           [](cudaArray_t a, cudaArray_t b, void* host, void* device) -> int { __VA_ARGS__; })

cudaMemcpy3DParms box(cudaArray_t to, cudaArray_t from, void* memory, size_t slices = 2) {
  cudaMemcpy3DParms copy = {};
  copy.dstArray = to, copy.srcArray = from;
  if (!to || !from) (to ? copy.srcPtr : copy.dstPtr) = make_cudaPitchedPtr(memory, 64, 16, 9);
  copy.srcPos = make_cudaPos(4, 1, 2), copy.dstPos = make_cudaPos(2, 3, 1);
  copy.extent = make_cudaExtent(5, 3, slices);
  copy.kind = cudaMemcpyDefault;
  return copy;
}

template <class Copy>
Copy driver_rectangle(cudaArray_t to, cudaArray_t from, void* host, size_t rows = 3) {
  Copy copy = {};
  copy.dstMemoryType = to ? CU_MEMORYTYPE_ARRAY : CU_MEMORYTYPE_HOST;
  copy.srcMemoryType = from ? CU_MEMORYTYPE_ARRAY : CU_MEMORYTYPE_HOST;
  copy.dstArray = (CUarray)to, copy.srcArray = (CUarray)from;
  copy.srcHost = copy.dstHost = host;
  copy.srcPitch = copy.dstPitch = 64;
  copy.srcXInBytes = 8, copy.srcY = 1, copy.dstXInBytes = 12, copy.dstY = 2;
  copy.WidthInBytes = 20, copy.Height = rows;
  return copy;
}

CUDA_MEMCPY3D driver_box(cudaArray_t to, cudaArray_t from, void* host, size_t slices = 2) {
  auto copy = driver_rectangle<CUDA_MEMCPY3D>(to, from, host);
  copy.srcHeight = copy.dstHeight = 9;
  copy.srcZ = 2, copy.dstZ = 1, copy.Depth = slices;
  return copy;
}

void copies() {
  const auto up = cudaMemcpyHostToDevice, down = cudaMemcpyDeviceToHost;
  COPY("run to array", height, 0, return cudaMemcpyToArray(a, 8, 1, host, 3 * row, up));
  COPY("run from array", height, 0, return cudaMemcpyFromArray(host, a, 12, 2, 2 * row, down));
  COPY("run within a row", height, 0, return cudaMemcpyToArray(a, 8, 1, host, 12, up));
  COPY("run of whole rows", height, 0, return cudaMemcpyToArrayAsync(a, 0, 2, host, 2 * row, up));
  COPY("run to the end", height, 0, return cudaMemcpyFromArrayAsync(host, a, 8, height - 2, 2 * row - 8, down));
  COPY("run past the end", height, 0, return cudaMemcpyToArray(a, 8, height - 2, host, 2 * row, up));
  COPY("run from beside a row", height, 0, return cudaMemcpyToArray(a, row + 4, 0, host, 8, up));
  COPY("run below the array", height, 0, return cudaMemcpyFromArray(host, a, 0, height, 8, down));
  COPY("2D to array", height, 0, return cudaMemcpy2DToArray(a, 8, 1, host, 64, 20, 4, up));
  COPY("2D too wide", height, 0, return cudaMemcpy2DToArray(a, 28, 1, host, 64, 20, 4, up));
  COPY("2D too high", height, 0, return cudaMemcpy2DFromArray(host, 64, a, 8, 4, 20, 4, down));
  COPY("2D from array", height, 0, return cudaMemcpy2DFromArray(host, 64, a, 8, 1, 20, 4, down));
  COPY("2D async to", height, 0,
       return cudaMemcpy2DToArrayAsync(a, 4, 2, device, 48, 24, 5, cudaMemcpyDefault));
  COPY("2D async from", height, 0, return cudaMemcpy2DFromArrayAsync(host, 48, a, 4, 2, 24, 5, down));
  COPY("2D between arrays", height, 0, return cudaMemcpy2DArrayToArray(a, 4, 2, b, 12, 1, 24, 5));
  COPY("one row without a pitch", 0, 0, return cudaMemcpy2DToArray(a, 0, 0, host, 0, row, 1, up));
  COPY("3D to array", height, depth, auto c = box(a, nullptr, host); return cudaMemcpy3D(&c));
  COPY("3D from array", height, depth, auto c = box(nullptr, a, device); return cudaMemcpy3DAsync(&c));
  COPY("3D between arrays", height, depth, auto c = box(a, b, nullptr); return cudaMemcpy3D(&c));
  COPY("3D too deep", height, depth, auto c = box(a, b, nullptr, 4); return cudaMemcpy3D(&c));
  COPY("3D in a graph", height, depth, auto c = box(a, nullptr, device); cudaGraph_t graph;
       cudaGraphNode_t node; cudaGraphExec_t ready; MUST(cudaGraphCreate(&graph, 0));
       MUST(cudaGraphAddMemcpyNode(&node, graph, nullptr, 0, &c));
       MUST(cudaGraphInstantiateWithFlags(&ready, graph, 0)); return cudaGraphLaunch(ready, 0));

  constexpr auto rectangle = driver_rectangle<CUDA_MEMCPY2D>;
  COPY("driver 2D to", height, 0, auto c = rectangle(a, nullptr, host, 3); return cuMemcpy2D(&c));
  COPY("driver 2D from", height, 0, auto c = rectangle(nullptr, a, host, 3); return cuMemcpy2DAsync(&c, 0));
  COPY("driver 2D between", height, 0, auto c = rectangle(a, b, host, 3); return cuMemcpy2DUnaligned(&c));
  COPY("driver 2D too high", height, 0, auto c = rectangle(a, b, host, 6); return cuMemcpy2D(&c));
  COPY("driver 3D to", height, depth, auto c = driver_box(a, nullptr, host); return cuMemcpy3D(&c));
  COPY("driver 3D from", height, depth, auto c = driver_box(nullptr, a, host); return cuMemcpy3DAsync(&c, 0));
  COPY("driver 3D too deep", height, depth, auto c = driver_box(a, b, host, 4); return cuMemcpy3D(&c));
  COPY("HtoA", 0, 0, return cuMemcpyHtoA((CUarray)a, 8, host, 20));
  COPY("HtoA async", 0, 0, return cuMemcpyHtoAAsync((CUarray)a, 8, host, 20, 0));
  COPY("AtoH", 0, 0, return cuMemcpyAtoH(host, (CUarray)a, 8, 20));
  COPY("AtoH async", 0, 0, return cuMemcpyAtoHAsync(host, (CUarray)a, 8, 20, 0));
  COPY("DtoA", 0, 0, return cuMemcpyDtoA((CUarray)a, 8, (CUdeviceptr)device, 20));
  COPY("AtoD", 0, 0, return cuMemcpyAtoD((CUdeviceptr)device, (CUarray)a, 8, 20));
  COPY("AtoA", 0, 0, return cuMemcpyAtoA((CUarray)a, 8, (CUarray)b, 12, 20));
  COPY("HtoA of several rows", height, 0, return cuMemcpyHtoA((CUarray)a, 0, host, 3 * row));
  COPY("AtoH of several rows", height, 0, return cuMemcpyAtoH(host, (CUarray)a, row + 8, 3 * row));
}

struct FetchLayers {
  __device__ void operator()(int layer) const { tex2DLayered(results + layer, texture, 0.3f, 1.7f, layer); }
  cudaTextureObject_t texture;
  uint4* results;
};

void record_layers(cudaTextureObject_t texture) {
  const OnDevice<unsigned> results(std::vector<unsigned>(4 * depth));
  run(FetchLayers{texture, (uint4*)results.data}, depth);
  for (unsigned word : results.read()) record(word);
  MUST(cudaDestroyTextureObject(texture));
  end();
}

void objects() {
  begin("view of two layers in another format");
  const cudaArray_t array = random_array(height, depth, cudaArrayLayered);
  cudaResourceDesc resource = resource_of(array);
  cudaTextureDesc sampling = {};
  cudaResourceViewDesc view = {cudaResViewFormatUnsignedChar4, width, height, depth, 0, 0, 2, 3};
  cudaTextureObject_t texture;
  MUST(cudaCreateTextureObject(&texture, &resource, &sampling, &view));
  view = {}, resource = {};
  MUST(cudaGetTextureObjectResourceViewDesc(&view, texture));
  MUST(cudaGetTextureObjectResourceDesc(&resource, texture));
  record(view.format), record(view.lastLayer), record(resource.res.array.array == array);
  record_layers(texture);

  for (unsigned flags : {0, CU_TRSF_READ_AS_INTEGER, CU_TRSF_NORMALIZED_COORDINATES}) {
    begin("driver's texture with flags " + std::to_string(flags));
    CUDA_RESOURCE_DESC memory = {};
    memory.resType = CU_RESOURCE_TYPE_ARRAY, memory.res.array.hArray = (CUarray)array;
    CUDA_TEXTURE_DESC how = {};
    how.flags = flags, how.addressMode[1] = CU_TR_ADDRESS_MODE_MIRROR;
    MUST(cuTexObjectCreate(&texture, &memory, &how, nullptr));
    how = {}, memory = {};
    MUST(cuTexObjectGetTextureDesc(&how, texture));
    MUST(cuTexObjectGetResourceDesc(&memory, texture));
    MUST(cudaGetTextureObjectTextureDesc(&sampling, texture));
    record(how.flags), record(how.addressMode[1]), record(sampling.readMode);
    record(memory.res.array.hArray == (CUarray)array);
    record_layers(texture);
  }

  CUDA_ARRAY3D_DESCRIPTOR shape = {
      4, 4, 12, CU_AD_FORMAT_HALF, 2, CUDA_ARRAY3D_CUBEMAP | CUDA_ARRAY3D_LAYERED};
  CUarray cubes;
  cudaChannelFormatDesc format;
  MUST(cuArray3DCreate(&cubes, &shape));
  shape = {};
  MUST(cuArray3DGetDescriptor(&shape, cubes));
  MUST(cudaGetChannelDesc(&format, (cudaArray_t)cubes));
  MUST(cuArrayDestroy(cubes));
  printf(
      "driver's array: %zu %zu %zu, format %d, %u channels, flags %u; as the runtime sees it: %d %d %d %d\n",
      shape.Width, shape.Height, shape.Depth, shape.Format, shape.NumChannels, shape.Flags, format.x,
      format.y, format.z, format.f);

  sampling = {}, sampling.filterMode = cudaFilterModeLinear;
  printf("filtered integers: %s\n",
         cudaCreateTextureObject(&texture, &resource, &sampling, nullptr) ? "fails" : "works");
  printf("that is the last error: %d\n", cudaGetLastError() != cudaSuccess);
}

void try_array(const char* name, cudaChannelFormatDesc format, cudaExtent extent, unsigned flags = 0) {
  cudaArray_t array;
  printf("%s: %s\n", name, cudaMalloc3DArray(&array, &format, extent, flags) ? "fails" : "works");
}

void try_memory(const char* name, size_t bytes, bool is_null) {
  const OnDevice<float> memory(std::vector<float>(8));
  cudaResourceDesc resource = {};
  resource.resType = cudaResourceTypeLinear;
  resource.res.linear = {is_null ? nullptr : memory.data, two_shorts, bytes};
  const cudaTextureDesc sampling = {};
  cudaTextureObject_t texture;
  printf("%s: %s\n", name,
         cudaCreateTextureObject(&texture, &resource, &sampling, nullptr) ? "fails" : "works");
}

int main(int count, char** arguments) {
  if (count > 1) values = fopen(arguments[1], "wb");
  copies();
  try_array("three channels", {8, 8, 8, 0, cudaChannelFormatKindUnsigned}, {4, 4, 0});
  try_array("unequal channels", {8, 16, 0, 0, cudaChannelFormatKindUnsigned}, {4, 4, 0});
  try_array("floats of 8 bits", {8, 0, 0, 0, cudaChannelFormatKindFloat}, {4, 4, 0});
  try_array("no width", two_shorts, {0, 4, 0});
  try_array("depth without height", two_shorts, {4, 0, 4});
  try_array("no layers", two_shorts, {4, 4, 0}, cudaArrayLayered);
  try_array("cube of five faces", two_shorts, {4, 4, 5}, cudaArrayCubemap);
  try_array("cube of oblongs", two_shorts, {4, 5, 6}, cudaArrayCubemap);
  try_memory("linear memory of no bytes", 0, false);
  try_memory("null memory of no bytes", 0, true);
  try_memory("null memory", 16, true);
  (void)cudaGetLastError();
  objects();
}
