// A gain is declared once, as a member of a struct that holds nothing else:
//
//   struct Gains {
//     double depth = Gain("bow_depth", 0.8, "rad", 0.0, 1.3, "How far the chest leans in a bow.");
//   };
//
// That line gives its name, default, unit, range and help. Values are for a body with the human's
// legs, and are fitted to another by their units.
#pragma once

#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace thew {

struct GainInfo {
  std::string name;
  double value = 0.0;
  std::string_view unit;  ///< Empty for a pure number.
  double lowest = 0.0;
  double highest = 0.0;
  std::string_view help;
  bool is_public = false;
  std::string_view topic;  ///< The heading under which the reference lists it.
};

/// One that users are told of. Its help must stand alone. @returns `value`.
double Gain(std::string_view name, double value, std::string_view unit, double lowest,
            double highest, std::string_view help);

/// One that is private to its planner or ability, and that only tuning changes. @returns `value`.
double PrivateGain(std::string_view name, double value, std::string_view unit, double lowest,
                   double highest, std::string_view help);

/// The gains that are declared while `construct` runs, in order.
std::vector<GainInfo> RecordGains(void (*construct)());

/// The members of a struct of gains.
template <class Gains>
std::vector<GainInfo> GainsOf() {
  static_assert(std::is_trivially_copyable_v<Gains> && sizeof(Gains) % sizeof(double) == 0);
  return RecordGains([] { [[maybe_unused]] const Gains gains; });
}

}  // namespace thew
