// What a formula may use if it is to serve both `double` and the planning model's lanes. It may not
// branch on a value, so it works out both sides and selects one.
#pragma once

#include <cmath>

namespace thew {

inline double Select(bool holds, double then, double otherwise) { return holds ? then : otherwise; }
inline double Min(double a, double b) { return b < a ? b : a; }
inline double Max(double a, double b) { return a < b ? b : a; }
inline double Sqrt(double x) { return std::sqrt(x); }

}  // namespace thew
