/* What HIP's headers have on AMD and lack on their NVIDIA platform. */
#ifndef HIPGEN_NVIDIA_H
#define HIPGEN_NVIDIA_H

#include "../platform.h"

#ifdef HIPGEN_ON_NVIDIA
#include <hip/hip_runtime.h>

/* There these are typedefs, which may not follow `struct`. */
#define hipChannelFormatDesc cudaChannelFormatDesc
#define hipExtent cudaExtent
#define hipFuncAttributes cudaFuncAttributes
#define hipPitchedPtr cudaPitchedPtr
#define hipPos cudaPos
#define hipResourceDesc cudaResourceDesc
#define hipResourceViewDesc cudaResourceViewDesc
#define hipTextureDesc cudaTextureDesc

#ifdef __cplusplus

#ifndef __CUDACC__
template <class T>
inline hipChannelFormatDesc hipCreateChannelDesc() {
  return cudaCreateChannelDesc<T>();
}
#endif

/* A device variable itself, in place of its address. */

template <class T>
inline hipError_t hipGetSymbolAddress(void** address, const T& symbol) {
  return hipGetSymbolAddress(address, (const void*)&symbol);
}

template <class T>
inline hipError_t hipGetSymbolSize(size_t* size, const T& symbol) {
  return hipGetSymbolSize(size, (const void*)&symbol);
}

#endif
#endif
#endif
