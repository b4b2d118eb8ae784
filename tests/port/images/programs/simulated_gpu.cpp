// Stands in for HIP on the GPU that SIMULATED_GPU names. Device memory is host memory. Only copies of plain
// memory work, and they check what the real runtime's source checks. Texture hardware only hands out handles.
#include <hip/hip_runtime_api.h>

#include <cstdlib>
#include <cstring>
#include <string>
#include <utility>

namespace {

hipError_t last_error;
hipMemcpy3DParms node_of_the_graph;

std::string gpu() { return getenv("SIMULATED_GPU"); }
bool has_hardware() { return gpu() != "gfx942"; }
hipError_t only_if(bool is_valid) { return is_valid ? hipSuccess : last_error = hipErrorInvalidValue; }

template <class Handle>
hipError_t in_hardware(Handle* handle) {
  *handle = (Handle)0x1000;
  return has_hardware() ? hipSuccess : hipErrorNotSupported;
}

hipError_t copy_box(hipPitchedPtr to, hipPos to_start, hipPitchedPtr from, hipPos from_start, hipExtent box) {
  if (!to.ptr || !from.ptr || to_start.x + box.width > to.pitch || from_start.x + box.width > from.pitch) {
    return only_if(false);
  }
  for (size_t z = 0; z < box.depth; ++z) {
    for (size_t y = 0; y < box.height; ++y) {
      const auto row = [=](hipPitchedPtr memory, hipPos start) {
        return (char*)memory.ptr + ((start.z + z) * memory.ysize + start.y + y) * memory.pitch + start.x;
      };
      memcpy(row(to, to_start), row(from, from_start), box.width);
    }
  }
  return hipSuccess;
}

template <class Copy>
hipError_t driver_copy(const Copy* copy, size_t to_rows, size_t to_z, size_t from_rows, size_t from_z,
                       size_t depth) {
  if (copy->srcMemoryType == hipMemoryTypeArray || copy->dstMemoryType == hipMemoryTypeArray) abort();
  void* to = copy->dstMemoryType == hipMemoryTypeHost ? copy->dstHost : copy->dstDevice;
  void* from = copy->srcMemoryType == hipMemoryTypeHost ? (void*)copy->srcHost : copy->srcDevice;
  return copy_box({to, copy->dstPitch, 0, to_rows}, {copy->dstXInBytes, copy->dstY, to_z},
                  {from, copy->srcPitch, 0, from_rows}, {copy->srcXInBytes, copy->srcY, from_z},
                  {copy->WidthInBytes, copy->Height, depth});
}

}  // namespace

extern "C" {

hipError_t hipGetLastError() { return std::exchange(last_error, hipSuccess); }
hipError_t hipGetDevice(int* device) { return *device = 0, hipSuccess; }
hipError_t hipDeviceSynchronize() { return hipSuccess; }
hipError_t hipStreamSynchronize(hipStream_t) { return hipSuccess; }
hipError_t hipStreamIsCapturing(hipStream_t, hipStreamCaptureStatus*) { return hipSuccess; }
hipError_t hipPointerGetAttributes(hipPointerAttribute_t* attributes, const void*) {
  return attributes->type = hipMemoryTypeUnregistered, hipSuccess;
}

hipError_t hipGetDeviceProperties(hipDeviceProp_t* device, int) {
  *device = {};
  strcpy(device->gcnArchName, (gpu() + ":xnack-").c_str());
  device->warpSize = 64;
  if (has_hardware()) {
    device->maxTexture2D[0] = device->maxTexture2D[1] = 16384;
    device->textureAlignment = device->texturePitchAlignment = 256;
  }
  return hipSuccess;
}

hipError_t hipDeviceGetAttribute(int* value, hipDeviceAttribute_t attribute, int) {
  return *value = attribute == hipDeviceAttributeWarpSize ? 64 : 0, hipSuccess;
}

hipError_t hipMalloc(void** pointer, size_t size) {
  return only_if(pointer && !posix_memalign(pointer, 256, size));
}
hipError_t hipFree(void* pointer) { return free(pointer), hipSuccess; }

hipError_t hipMemcpy2D(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width,
                       size_t height, hipMemcpyKind) {
  return copy_box({to, to_pitch}, {}, {(void*)from, from_pitch}, {}, {width, height, 1});
}

hipError_t hipMemcpy2DAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width,
                            size_t height, hipMemcpyKind kind, hipStream_t) {
  return hipMemcpy2D(to, to_pitch, from, from_pitch, width, height, kind);
}

hipError_t hipMemcpy(void* to, const void* from, size_t size, hipMemcpyKind kind) {
  return hipMemcpy2D(to, size, from, size, size, 1, kind);
}

hipError_t hipMemcpy3D(const hipMemcpy3DParms* copy) {
  if (!copy || copy->srcPtr.pitch < copy->srcPtr.xsize || copy->dstPtr.pitch < copy->dstPtr.xsize) {
    return only_if(false);
  }
  if (copy->srcArray || copy->dstArray) abort();
  return copy_box(copy->dstPtr, copy->dstPos, copy->srcPtr, copy->srcPos, copy->extent);
}

hipError_t hipMemcpy3DAsync(const hipMemcpy3DParms* copy, hipStream_t) { return hipMemcpy3D(copy); }
hipError_t hipMemcpyParam2D(const hip_Memcpy2D* copy) { return driver_copy(copy, 0, 0, 0, 0, 1); }
hipError_t hipMemcpyParam2DAsync(const hip_Memcpy2D* copy, hipStream_t) { return hipMemcpyParam2D(copy); }
hipError_t hipDrvMemcpy2DUnaligned(const hip_Memcpy2D* copy) { return hipMemcpyParam2D(copy); }
hipError_t hipDrvMemcpy3D(const HIP_MEMCPY3D* copy) {
  return driver_copy(copy, copy->dstHeight, copy->dstZ, copy->srcHeight, copy->srcZ, copy->Depth);
}
hipError_t hipDrvMemcpy3DAsync(const HIP_MEMCPY3D* copy, hipStream_t) { return hipDrvMemcpy3D(copy); }

hipError_t hipGraphCreate(hipGraph_t*, unsigned) { return hipSuccess; }
hipError_t hipGraphAddMemcpyNode(hipGraphNode_t*, hipGraph_t, const hipGraphNode_t*, size_t,
                                 const hipMemcpy3DParms* copy) {
  return node_of_the_graph = *copy, hipSuccess;
}
hipError_t hipGraphInstantiateWithFlags(hipGraphExec_t*, hipGraph_t, unsigned long long) {
  return hipSuccess;
}
hipError_t hipGraphLaunch(hipGraphExec_t, hipStream_t) { return hipMemcpy3D(&node_of_the_graph); }

hipError_t hipMalloc3DArray(hipArray_t* array, const hipChannelFormatDesc*, hipExtent, unsigned flags) {
  return flags & hipArrayCubemap ? only_if(false) : in_hardware(array);
}

hipError_t hipCreateTextureObject(hipTextureObject_t* texture, const hipResourceDesc* resource,
                                  const hipTextureDesc*, const hipResourceViewDesc*) {
  const bool is_refused =
      resource->resType == hipResourceTypePitch2D && resource->res.pitch2D.pitchInBytes % 256;
  return is_refused ? only_if(false) : in_hardware(texture);
}
}
