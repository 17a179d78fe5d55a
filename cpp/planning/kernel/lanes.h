// A float in each of several worlds at once. This is the only header that knows the processor.
//
// `kernel.cpp` is compiled once for each width. Every operation here is rounded as IEEE 754 says,
// and none is approximate or fused unless it says so. So all widths give the same bits.
#pragma once

#include <cstdint>

#if defined(THEW_ONE_LANE)
#define THEW_LANES 1
#elif defined(__AVX512F__)
#define THEW_LANES 16
#elif defined(__AVX2__)
#define THEW_LANES 8
#else
#define THEW_LANES 4
#endif

#if THEW_LANES > 4
#include <immintrin.h>
#endif

#if defined(__x86_64__)
#define THEW_WIDE_LANES
#endif

#define THEW_JOIN(first, second) first##second
#define THEW_NAMED_FOR(name, width) THEW_JOIN(name, width)
/// Each width has a namespace of its own, so the linker never takes one's code for another's.
#define THEW_WIDTH THEW_NAMED_FOR(width_, THEW_LANES)
#define THEW_INLINE [[gnu::always_inline]] inline

namespace thew::planning {

/// Whether this processor can run the kernel of that many lanes.
inline bool CanRunLanes(int width) {
#ifdef THEW_WIDE_LANES
  if (width == 16) return __builtin_cpu_supports("avx512f");
  if (width == 8) return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
#endif
  return width == 1 || width == 4;
}

namespace THEW_WIDTH {

inline constexpr int kWidth = THEW_LANES;

// One lane is a plain number, because GCC 12 miscompiles the comparisons of vectors of one.
#if THEW_LANES == 1
using Floats = float;
using Bits = std::int32_t;
#define THEW_CONVERT(value, Type) static_cast<Type>(value)
#else
using Floats = float __attribute__((vector_size(4 * kWidth)));
using Bits = std::int32_t __attribute__((vector_size(4 * kWidth)));
#define THEW_CONVERT(value, Type) __builtin_convertvector(value, Type)
#endif

// With `memcpy`, GCC would move 8 lanes in halves, by way of the stack.
using Unaligned [[gnu::aligned(4), gnu::may_alias]] = Floats;
THEW_INLINE Floats Load(const float* from) { return *reinterpret_cast<const Unaligned*>(from); }
THEW_INLINE void Store(Floats lanes, float* to) { *reinterpret_cast<Unaligned*>(to) = lanes; }

/// Its bits are zero in each lane in which it does not hold.
struct Mask {
  THEW_INLINE friend Mask operator&&(Mask a, Mask b) { return {a.bits & b.bits}; }
  THEW_INLINE friend Mask operator||(Mask a, Mask b) { return {a.bits | b.bits}; }

  Bits bits;
};

/// A batch fills its memory as floats.
struct [[gnu::may_alias]] Real {
  Real() = default;
  // NOLINTBEGIN(google-explicit-constructor): formulas mix it with plain numbers.
  THEW_INLINE Real(double all) : lanes(static_cast<float>(all) - Floats{}) {}
  THEW_INLINE Real(int all) : Real(static_cast<double>(all)) {}
  THEW_INLINE Real(Floats each) : lanes(each) {}
  // NOLINTEND(google-explicit-constructor)
  Real(const Real&) = default;
  /// With the default, GCC copies a struct of these by a string instruction, which is slow to
  /// start.
  // NOLINTNEXTLINE(modernize-use-equals-default,bugprone-unhandled-self-assignment)
  THEW_INLINE Real& operator=(const Real& other) {
    lanes = other.lanes;
    return *this;
  }

  THEW_INLINE friend Real operator+(Real a, Real b) { return a.lanes + b.lanes; }
  THEW_INLINE friend Real operator-(Real a, Real b) { return a.lanes - b.lanes; }
  THEW_INLINE friend Real operator*(Real a, Real b) { return a.lanes * b.lanes; }
  THEW_INLINE friend Real operator/(Real a, Real b) { return a.lanes / b.lanes; }
  THEW_INLINE friend Real operator-(Real a) { return -a.lanes; }
  THEW_INLINE friend void operator+=(Real& a, Real b) { a.lanes += b.lanes; }
  THEW_INLINE friend void operator-=(Real& a, Real b) { a.lanes -= b.lanes; }
  THEW_INLINE friend Mask operator<(Real a, Real b) { return {a.lanes < b.lanes}; }
  THEW_INLINE friend Mask operator<=(Real a, Real b) { return {a.lanes <= b.lanes}; }
  THEW_INLINE friend Mask operator>(Real a, Real b) { return {a.lanes > b.lanes}; }
  THEW_INLINE friend Mask operator>=(Real a, Real b) { return {a.lanes >= b.lanes}; }
  THEW_INLINE friend Mask operator==(Real a, Real b) { return {a.lanes == b.lanes}; }
  THEW_INLINE friend Mask operator!=(Real a, Real b) { return {a.lanes != b.lanes}; }

  THEW_INLINE float& operator[](int lane) { return reinterpret_cast<float*>(&lanes)[lane]; }

  Floats lanes;
};

THEW_INLINE Real Select(Mask holds, Real then, Real otherwise) {
  return holds.bits ? then.lanes : otherwise.lanes;
}
// The wide forms do what the plain one does, of which GCC makes two instructions.
#if THEW_LANES == 16
THEW_INLINE Real Min(Real a, Real b) { return _mm512_maskz_min_ps(0xFFFF, b.lanes, a.lanes); }
THEW_INLINE Real Max(Real a, Real b) { return _mm512_maskz_max_ps(0xFFFF, b.lanes, a.lanes); }
#elif THEW_LANES == 8
THEW_INLINE Real Min(Real a, Real b) { return __builtin_ia32_minps256(b.lanes, a.lanes); }
THEW_INLINE Real Max(Real a, Real b) { return __builtin_ia32_maxps256(b.lanes, a.lanes); }
#else
THEW_INLINE Real Min(Real a, Real b) { return b.lanes < a.lanes ? b.lanes : a.lanes; }
THEW_INLINE Real Max(Real a, Real b) { return a.lanes < b.lanes ? b.lanes : a.lanes; }
#endif

/// a · b + c, rounded once.
THEW_INLINE Floats Fused(Floats a, Floats b, Floats c) {
#if THEW_LANES == 16
  return _mm512_fmadd_ps(a, b, c);
#elif THEW_LANES == 8
  return _mm256_fmadd_ps(a, b, c);
#elif THEW_LANES == 1
  return __builtin_fmaf(a, b, c);
#elif defined(__FP_FAST_FMAF)
  for (int lane = 0; lane < kWidth; ++lane) c[lane] = __builtin_fmaf(a[lane], b[lane], c[lane]);
  return c;
#else
  // Without the instruction, the library's function is far too slow. The product is exact in
  // doubles, and a sum that is rounded to odd can be rounded again (Boldo and Melquiond, 2008).
  using Doubles = double __attribute__((vector_size(8 * kWidth)));
  using Words = std::int64_t __attribute__((vector_size(8 * kWidth)));
  const Doubles product = THEW_CONVERT(a, Doubles) * THEW_CONVERT(b, Doubles);
  const Doubles addend = THEW_CONVERT(c, Doubles);
  const Doubles sum = product + addend;
  const Doubles part = sum - product;
  const Doubles outward = sum * ((product - (sum - part)) + (addend - part));
  const Words odd =
      (reinterpret_cast<Words>(sum) + (outward < 0.0)) | (((outward < 0.0) | (outward > 0.0)) & 1);
  return THEW_CONVERT(reinterpret_cast<Doubles>(odd), Floats);
#endif
}

THEW_INLINE Real Sqrt(Real x) {
  Real root = x;
  for (int lane = 0; lane < kWidth; ++lane) root[lane] = __builtin_sqrtf(x[lane]);
  return root;
}

/// Work may be skipped if this is false, but only where doing it would add exactly zero: what one
/// world does must never change another's bits.
THEW_INLINE bool Any(Mask mask) {
#if THEW_LANES == 1
  return mask.bits != 0;
#elif THEW_LANES == 16
  const auto bits = reinterpret_cast<__m512i>(mask.bits);
  return _mm512_test_epi32_mask(bits, bits) != 0;
#elif THEW_LANES == 8
  return __builtin_ia32_movmskps256(reinterpret_cast<Floats>(mask.bits)) != 0;
#else
  std::int32_t any = 0;
  for (int lane = 0; lane < kWidth; ++lane) any |= mask.bits[lane];
  return any != 0;
#endif
}

}  // namespace THEW_WIDTH
}  // namespace thew::planning
