// Exits 0 if the directed functions, called on the host, give what the processor gives under fesetround.
#include <fenv.h>
#include <stdint.h>

#include <limits>
#include <random>

__global__ void on_the_device(float* f, double* d) {
  *f = __fmaf_rd(f[1], __fdiv_ru(f[2], f[3]), __fsqrt_rz(f[4]));
  *d = __fma_rd(d[1], __ddiv_ru(d[2], d[3]), __dsqrt_rz(d[4]));
}

static std::mt19937_64 chance(1);

template <class T>
T any_number() {
  using limits = std::numeric_limits<T>;
  const T edges[] = {
      0, 1, 3, limits::denorm_min(), limits::min(), limits::max(), limits::infinity(), limits::epsilon()};
  const uint64_t bits = chance();
  T value;
  switch (chance() % 4) {
    case 0: value = edges[bits % 8]; break;
    case 1: value = T(bits % 1000) / 7; break;
    case 2: value = T(ldexp(double(bits % 64), int(chance() % 120) - 60)); break;
    default: memcpy(&value, &bits, sizeof value);
  }
  return chance() % 2 ? value : -value;
}

template <class T>
__attribute__((noinline)) T by_the_processor(int mode, int operation, T x, T y, T z) {
  volatile T a = x, b = y, c = z, result;
  fesetround(mode);
  switch (operation) {
    case 0: result = a + b; break;
    case 1: result = a - b; break;
    case 2: result = a * b; break;
    case 3: result = a / b; break;
    case 4: result = 1 / a; break;
    case 5: result = std::sqrt(T(a)); break;
    default: result = std::fma(T(a), T(b), T(c));
  }
  fesetround(FE_TONEAREST);
  return result;
}

template <class T>
bool agree(int mode, T a, T b, T c, std::initializer_list<T> results) {
  int operation = 0;
  for (const T got : results) {
    const T expected = by_the_processor(mode, operation, a, b, c);
    if (memcmp(&got, &expected, sizeof got) != 0 && !(got != got && expected != expected)) {
      printf("mode %d, operation %d of %a %a %a: %a, not %a\n", mode, operation, a, b, c, got, expected);
      return false;
    }
    ++operation;
  }
  return true;
}

template <class T, class Check>
bool check(Check all_agree) {
  for (int round = 0; round < 100000; ++round) {
    const T a = any_number<T>(), b = any_number<T>();
    if (!all_agree(a, b, round % 4 ? any_number<T>() : -a * b)) return false;
  }
  return true;
}

int main() {
  const bool floats = check<float>([](float a, float b, float c) {
    return agree(FE_DOWNWARD, a, b, c,
                 {__fadd_rd(a, b), __fsub_rd(a, b), __fmul_rd(a, b), __fdiv_rd(a, b), __frcp_rd(a),
                  __fsqrt_rd(a), __fmaf_rd(a, b, c)}) &&
           agree(FE_UPWARD, a, b, c,
                 {__fadd_ru(a, b), __fsub_ru(a, b), __fmul_ru(a, b), __fdiv_ru(a, b), __frcp_ru(a),
                  __fsqrt_ru(a), __fmaf_ru(a, b, c)}) &&
           agree(FE_TOWARDZERO, a, b, c,
                 {__fadd_rz(a, b), __fsub_rz(a, b), __fmul_rz(a, b), __fdiv_rz(a, b), __frcp_rz(a),
                  __fsqrt_rz(a), __fmaf_rz(a, b, c)});
  });
  const bool doubles = check<double>([](double a, double b, double c) {
    return agree(FE_DOWNWARD, a, b, c,
                 {__dadd_rd(a, b), __dsub_rd(a, b), __dmul_rd(a, b), __ddiv_rd(a, b), __drcp_rd(a),
                  __dsqrt_rd(a), __fma_rd(a, b, c)}) &&
           agree(FE_UPWARD, a, b, c,
                 {__dadd_ru(a, b), __dsub_ru(a, b), __dmul_ru(a, b), __ddiv_ru(a, b), __drcp_ru(a),
                  __dsqrt_ru(a), __fma_ru(a, b, c)}) &&
           agree(FE_TOWARDZERO, a, b, c,
                 {__dadd_rz(a, b), __dsub_rz(a, b), __dmul_rz(a, b), __ddiv_rz(a, b), __drcp_rz(a),
                  __dsqrt_rz(a), __fma_rz(a, b, c)});
  });
  return floats && doubles ? 0 : 1;
}
