// Exits 0 if the layer's functions give what CUDA documents. It calls them on the host.
#include <cuda.h>
#include <cuda_bf16.h>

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

  const float4 first{2.f}, none = {0};
  EXPECT(first.x == 2 && first.w == 0 && none.y == 0);

  char memory[16];
  CUdeviceptr address = (CUdeviceptr)memory;
  EXPECT((char*)(address + 2 * 3 + 1) == memory + 7);
  address += 2 * 2 + 1;
  EXPECT((char*)address == memory + 5);
  {
    int address = 1;
    address += 2;
    EXPECT(address + 4 == 7);
  }
  return 0;
}
