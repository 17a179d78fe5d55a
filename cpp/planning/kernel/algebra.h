// Vectors, matrices and elementary functions in lanes.
#pragma once

#include <numbers>

#include "planning/kernel/lanes.h"
#include "planning/layout.h"

namespace thew::planning::THEW_WIDTH {

using Vector = Triple<Real>;
using Matrix = Axes<Real>;
using Tensor = Symmetric<Real>;

THEW_INLINE Real Clamp(Real x, Real low, Real high) { return Min(Max(x, low), high); }
THEW_INLINE Real Abs(Real x) { return Max(x, -x); }

THEW_INLINE Vector operator+(const Vector& a, const Vector& b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}
THEW_INLINE Vector operator-(const Vector& a, const Vector& b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}
THEW_INLINE Vector operator*(Real s, const Vector& a) { return {s * a.x, s * a.y, s * a.z}; }
THEW_INLINE void operator+=(Vector& a, const Vector& b) { a = a + b; }
THEW_INLINE void operator-=(Vector& a, const Vector& b) { a = a - b; }
THEW_INLINE Real Dot(const Vector& a, const Vector& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
THEW_INLINE Vector Cross(const Vector& a, const Vector& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
THEW_INLINE Vector Select(Mask holds, const Vector& a, const Vector& b) {
  return {Select(holds, a.x, b.x), Select(holds, a.y, b.y), Select(holds, a.z, b.z)};
}

THEW_INLINE Vector operator*(const Matrix& m, const Vector& v) {
  return v.x * m[0] + v.y * m[1] + v.z * m[2];
}
THEW_INLINE Vector TransposeTimes(const Matrix& m, const Vector& v) {
  return {Dot(m[0], v), Dot(m[1], v), Dot(m[2], v)};
}
THEW_INLINE Vector operator*(const Tensor& t, const Vector& v) {
  return {t.xx * v.x + t.xy * v.y + t.xz * v.z, t.xy * v.x + t.yy * v.y + t.yz * v.z,
          t.xz * v.x + t.yz * v.y + t.zz * v.z};
}
THEW_INLINE void operator+=(Tensor& a, const Tensor& b) {
  a = {a.xx + b.xx, a.yy + b.yy, a.zz + b.zz, a.xy + b.xy, a.xz + b.xz, a.yz + b.yz};
}
/// Adds a bᵀ, or the upper half of it where the sum of such terms is symmetric.
THEW_INLINE void AddOuter(Tensor& t, const Vector& a, const Vector& b) {
  t += Tensor{a.x * b.x, a.y * b.y, a.z * b.z, a.x * b.y, a.x * b.z, a.y * b.z};
}
THEW_INLINE void AddDiagonal(Tensor& t, Real value) {
  t.xx += value;
  t.yy += value;
  t.zz += value;
}

struct Angle {
  Real sine, cosine;
};

/// By the series of the half angle. It is good to 1e-6 from -pi to pi.
THEW_INLINE Angle SineAndCosine(Real angle) {
  const Real half = 0.5 * angle;
  const Real x = half * half;
  const Real s =
      half *
      (1.0 + x * (-1.0 / 6 +
                  x * (1.0 / 120 + x * (-1.0 / 5040 + x * (1.0 / 362880 - x * (1.0 / 39916800))))));
  const Real c =
      1.0 +
      x * (-0.5 + x * (1.0 / 24 + x * (-1.0 / 720 + x * (1.0 / 40320 - x * (1.0 / 3628800)))));
  return {2.0 * s * c, 1.0 - 2.0 * s * s};
}

/// To the nearest whole number, for a size below 2²².
THEW_INLINE Real Round(Real x) {
  constexpr double kShift = 0x1.8p23;
  return (x + kShift) - kShift;
}

THEW_INLINE Real Wrapped(Real angle) {
  return angle - 2.0 * std::numbers::pi * Round(angle * (0.5 * std::numbers::inv_pi));
}

inline Real Atan2(Real y, Real x) {
  const Real length = Sqrt(x * x + y * y);
  // Two halvings bring the tangent below 0.42, where the series is short.
  const Real once = y / Max(length + Abs(x), 1e-30);
  const Real t = once / (1.0 + Sqrt(1.0 + once * once));
  const Real u = t * t;
  const Real acute =
      4.0 * t *
      (1.0 +
       u * (-1.0 / 3 +
            u * (1.0 / 5 + u * (-1.0 / 7 + u * (1.0 / 9 + u * (-1.0 / 11 + u * (1.0 / 13)))))));
  return Select(x < 0.0, Select(y < 0.0, -std::numbers::pi, std::numbers::pi) - acute, acute);
}

inline constexpr double kLargestPower = 80.0;

inline Real Exp(Real power) {
  const Real x = Clamp(power, -kLargestPower, kLargestPower);
  const Real twos = Round(x * std::numbers::log2e);
  const Real r = x - twos * std::numbers::ln2;
  const Real rest =
      1.0 + r * (1.0 + r * (1.0 / 2 +
                            r * (1.0 / 6 + r * (1.0 / 24 + r * (1.0 / 120 + r * (1.0 / 720))))));
  const Bits exponent = (THEW_CONVERT(twos.lanes, Bits) + 127) << 23;
  return Select(power == power, rest * Real(__builtin_bit_cast(Floats, exponent)),
                power);  // NOLINT(misc-redundant-expression)
}

/// Of at least 1e-30.
inline Real Log(Real value) {
  const auto bits = __builtin_bit_cast(Bits, Max(value, 1e-30).lanes);
  const Real twos = THEW_CONVERT((bits >> 23) - 127, Floats);
  const Real rest = __builtin_bit_cast(Floats, (bits & 0x7fffff) | 0x3f800000);
  const Real t = (rest - std::numbers::sqrt2) / (rest + std::numbers::sqrt2);
  const Real u = t * t;
  return (twos + 0.5) * std::numbers::ln2 +
         2.0 * t * (1.0 + u * (1.0 / 3 + u * (1.0 / 5 + u * (1.0 / 7)))) + 0.0 * value;
}

/// A twist, an acceleration or a wrench, in the world's axes and about the root's present place.
struct Spatial {
  Vector angular, linear;
};

THEW_INLINE Real Dot(const Spatial& a, const Spatial& b) {
  return Dot(a.angular, b.angular) + Dot(a.linear, b.linear);
}
THEW_INLINE Spatial operator*(Real s, const Spatial& a) { return {s * a.angular, s * a.linear}; }
THEW_INLINE void operator+=(Spatial& a, const Spatial& b) {
  a.angular += b.angular;
  a.linear += b.linear;
}
THEW_INLINE void operator-=(Spatial& a, const Spatial& b) {
  a.angular -= b.angular;
  a.linear -= b.linear;
}
THEW_INLINE Spatial ForceAt(const Vector& point, const Vector& force) {
  return {Cross(point, force), force};
}

/// The wrench that something needs for an acceleration a is `Times(a) + bias`.
struct Articulated {
  Tensor rotational;
  Matrix coupling;  ///< The torque for a linear acceleration.
  Tensor translational;
  Spatial bias;

  [[nodiscard]] THEW_INLINE Spatial Times(const Spatial& a) const {
    return {rotational * a.angular + coupling * a.linear,
            TransposeTimes(coupling, a.angular) + translational * a.linear};
  }

  /// Adds a bᵀ. @pre One is a multiple of the other.
  THEW_INLINE void AddOuter(const Spatial& a, const Spatial& b) {
    THEW_WIDTH::AddOuter(rotational, a.angular, b.angular);
    THEW_WIDTH::AddOuter(translational, a.linear, b.linear);
    coupling[0] += b.linear.x * a.angular;
    coupling[1] += b.linear.y * a.angular;
    coupling[2] += b.linear.z * a.angular;
  }

  THEW_INLINE void AddPointMass(Real mass, const Vector& point) {
    const Vector moment = mass * point;
    THEW_WIDTH::AddOuter(rotational, -1.0 * moment, point);
    AddDiagonal(rotational, Dot(moment, point));
    AddDiagonal(translational, mass);
    coupling[0].y += moment.z;
    coupling[0].z -= moment.y;
    coupling[1].x -= moment.z;
    coupling[1].z += moment.x;
    coupling[2].x += moment.y;
    coupling[2].y -= moment.x;
  }

  THEW_INLINE void operator+=(const Articulated& other) {
    rotational += other.rotational;
    translational += other.translational;
    for (int i = 0; i < 3; ++i) coupling[i] += other.coupling[i];
    bias += other.bias;
  }
};

}  // namespace thew::planning::THEW_WIDTH
