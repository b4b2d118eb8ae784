// Exits 0 if the layer's functions give what CUDA documents. It calls them on the host.
#include <cuComplex.h>
#include <cuda.h>
#include <cuda_bf16.h>

#include <cuda/cmath>
#include <cuda/std/bit>
#include <cuda/std/span>

#define EXPECT(test) if (!(test)) return printf("line %d\n", __LINE__), 1

static unsigned short bits(nv_bfloat16 x) { return __bfloat16_as_ushort(x); }

int main() {
  EXPECT(min(0.25f, 0.5f) == 0.25f && max(0.25, 0.5f) == 0.5);
  EXPECT(max(1ll << 40, 1ll) == 1ll << 40 && min(-1, 2u) == 2u && min(-1, 2) == -1);
  EXPECT(min(NAN, 1.f) == 1.f && min(1.f, NAN) == 1.f && max(NAN, 1.f) == 1.f);
  EXPECT(rsqrtf(4.f) == 0.5f && normcdf(0.0) == 0.5);

  EXPECT(__vadd4(0xff017f80, 0x01010180) == 0x00028000);
  EXPECT(__vaddus4(0xff017f80, 0x01010180) == 0xff0280ff);
  EXPECT(__vaddss4(0xff017f80, 0x01010180) == 0x00027f80);
  EXPECT(__vsubss2(0x80007fff, 0x0001ffff) == 0x80007fff);
  EXPECT(__vabs4(0x80ff0100) == 0x80010100 && __vabsss4(0x80ff0100) == 0x7f010100);
  EXPECT(__vcmpgts4(0x01ff0200, 0xff010100) == 0xff00ff00 && __vsetgtu4(0x01ff0200, 0xff010100) == 0x00010100);
  EXPECT(__vavgu4(0x01, 0x02) == 2 && __vhaddu4(0x01, 0x02) == 1 && __vavgs4(0xff, 0xfe) == 0xfe);
  EXPECT(__vsadu4(0x01020304, 0x04030201) == 8 && __vmaxs2(0xffff0001, 0x00010000) == 0x00010001);
  EXPECT(__dp4a(int(0xff020304), 0x01010102, 10) == 22 && __dp4a(0xff020304u, 0x01010102u, 10u) == 278);
  EXPECT(__dp2a_lo(int(0xffff0002), 0x04030201, 0) == 0 && __dp2a_hi(int(0xffff0002), 0x04030201, 0) == 2);

  EXPECT(bits(__float2bfloat16_rn(1.00390625f)) == 0x3f80 && bits(__float2bfloat16_rn(1.01171875f)) == 0x3f82);
  EXPECT(bits(__float2bfloat16_rz(1.01171875f)) == 0x3f81);
  // Rounded to float first, this would be a tie and go down.
  EXPECT(bits(__int2bfloat16_rn((1 << 30) + (1 << 22) + 1)) == 0x4e81);
  const nv_bfloat162 pair = __hmul2(__float2bfloat162_rn(1.5f), __floats2bfloat162_rn(1.5f, -2.f));
  EXPECT(__low2float(pair) == 2.25f && __high2float(pair) == -3.f);

  EXPECT(__popc(1) - __popc(3) < 0 && __ffs(0) - 1 < 0 && __ffsll(size_t(1) << 40) == 41);
  EXPECT(__umul24(0xff00ffff, 0xffff) > 0 && __rhadd(-3, -4) == -3 && __uhadd(~0u, ~0u) == ~0u);
  EXPECT(__fns(0xaaaaaaaa, 3, 1) == 3 && __fns(0xaaaaaaaa, 2, 2) == 5 && __fns(0xaaaaaaaa, 2, -1) == 1);
  EXPECT(sinpi(1.0) == 0 && cospi(-3.0) == -1 && fabs(sinpi(-0.75) + sqrt(0.5)) < 1e-15);
  EXPECT(fabs(erf(erfinv(-0.3)) + 0.3) < 1e-15 && fabs(normcdfinv(0.975) - 1.959963984540054) < 1e-14);
  EXPECT(sizeof rsqrt(4.f) == sizeof(float) && sizeof rsqrt(4) == sizeof(double));
  EXPECT(cuCabsf(make_cuComplex(0, 1e30f)) == 1e30f);
  EXPECT(fabsf(cuCdivf(make_cuComplex(0, 2e-30f), make_cuComplex(1e-30f, 0)).y - 2) < 1e-6f);

  const nv_bfloat16 nan = NAN, below = -2.5f;
  EXPECT(__bfloat162int_rn(below) == -2 && __bfloat162int_rd(below) == -3 && __bfloat162int_rn(1.5f) == 2);
  EXPECT(__bfloat162uint_ru(below) == 0 && __bfloat162short_rz(1e9f) == 32767 && __bfloat162int_rz(nan) == 0);
  EXPECT(bits(__int2bfloat16_ru(257)) == 0x4381 && bits(__int2bfloat16_rd(-257)) == 0xc381);
  EXPECT(bits(__ull2bfloat16_rz(~0ull)) == 0x5f7f && bits(__ll2bfloat16_ru((1ll << 62) + 1)) == 0x5e81);
  EXPECT(bits(__float2bfloat16_rz(3.4e38f)) == 0x7f7f && bits(__float2bfloat16_rd(-1e-45f)) == 0x8001);
  EXPECT(!__hne(nan, below) && __hneu(nan, below) && __hisinf(nv_bfloat16(-INFINITY)) == -1);
  const nv_bfloat162 crossed = __floats2bfloat162_rn(3.f, -4.f);
  EXPECT(__high2float(__hgt2(crossed, pair)) == 0 && __high2float(__hisnan2(pair)) == 0);
  EXPECT(!(crossed < pair) && !(crossed > pair) && bits(__hadd_sat(nan, below)) == 0);

  const float two = 2;
  const float4 first{2.f}, none = {0}, named{two}, copy{named};
  EXPECT(first.x == 2 && first.w == 0 && none.y == 0 && named.y == 0 && copy.x == 2);

  int numbers[] = {1, 2, 3, 4};
  const cuda::std::span<int> all = numbers;
  const cuda::std::span<const int> middle = all.subspan(1).first(2);
  cuda::std::swap(all[1], all.back());
  EXPECT(middle.size() == 2 && middle[0] == 4 && cuda::maximum<>{}(1, 2.5) == 2.5 && cuda::ceil_div(7, 2) == 4);
  EXPECT(cuda::std::bit_ceil(5u) == 8 && cuda::std::countl_zero(uint8_t(1)) == 7);

  char memory[16];
  CUdeviceptr address = (CUdeviceptr)memory;
  EXPECT((char*)(address + 2 * 3 + 1) == memory + 7);
  address += 2 * 2 + 1;
  EXPECT((char*)address == memory + 5);
  address -= 3 - 1;
  CUdeviceptr start = (size_t)memory;
  size_t number = address;
  EXPECT(address - start == 3 && (char*)(address - 2 - 1) == memory && number % 2 == (address & 1));
  {
    int address = 1;
    address += 2;
    EXPECT(address + 4 == 7 && address - 4 == -1 && (address % 2) == 1);
  }
  return 0;
}
