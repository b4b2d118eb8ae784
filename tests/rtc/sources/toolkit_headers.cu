#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cuComplex.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>
#include <math_constants.h>
#include <mma.h>

namespace cg = cooperative_groups;
using namespace nvcuda;

extern "C" __global__ void kernel(float* out, half* in, __nv_bfloat16* wide, cuComplex* z, cudaTextureObject_t image,
                                  cudaSurfaceObject_t surface) {
  auto tile = cg::tiled_partition<32>(cg::this_thread_block());
  *out = cg::reduce(tile, __half2float(__hfma_relu(in[0], in[1], in[2])), cg::plus<float>()) * CUDART_PI_F;
  *wide = __hadd(*wide, __float2bfloat16(float(__nv_fp8_e4m3(*out))));
  *z = cuCmulf(*z, make_cuComplex(tex2D<float>(image, 0.5f, 0.5f), cuCabsf(*z)));
  surf2Dwrite(*out, surface, 0, 0, cudaBoundaryModeTrap);

  wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> a;
  wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::col_major> b;
  wmma::fragment<wmma::accumulator, 16, 16, 16, float> c;
  wmma::fill_fragment(c, 0);
  wmma::load_matrix_sync(a, in, 16);
  wmma::load_matrix_sync(b, in, 16);
  wmma::mma_sync(c, a, b, c);
  wmma::store_matrix_sync(out, c, 16, wmma::mem_row_major);
}
