#include "body/build.h"

#include <array>

namespace thew::body {

std::span<const Parameter<JointSpec>> ParametersOf(std::type_identity<JointSpec>) {
  static constexpr auto kTable = std::to_array<Parameter<JointSpec>>({
      {"min_angle", &JointSpec::min_angle, "rad", -3.15, 3.15, "Lower end of the range."},
      {"max_angle", &JointSpec::max_angle, "rad", -3.15, 3.15, "Upper end of the range."},
      {"rest_angle", &JointSpec::rest_angle, "rad", -3.15, 3.15,
       "Where the stiffness pulls, and the pose that the controller prefers."},
      {"stiffness", &JointSpec::stiffness, "N·m/rad", 0.0, 1000.0,
       "Passive pull towards the rest angle. A limp body has none."},
      {"damping", &JointSpec::damping, "N·m·s/rad", 0.0, 100.0, "Passive resistance to motion."},
  });
  return kTable;
}

std::span<const Parameter<Build>> ParametersOf(std::type_identity<Build>) {
  static constexpr auto kTable = std::to_array<Parameter<Build>>({
      {"height", &Build::height, "m", 0.9, 3.5, "Standing height."},
      {"mass", &Build::mass, "kg", 10.0, 1000.0,
       "Whole mass, with any wings and their muscles. Girth follows from the rest and the height."},
      {"limb_length", &Build::limb_length, "", 0.8, 1.2,
       "Scales arms and legs. The trunk takes up the rest of the height."},
      {"mass_distribution", &Build::mass_distribution, "", 0.6, 1.6,
       "Scales the trunk's share of the mass against that of the limbs and head."},
      {"strength", &Build::strength, "", 0.0, 10.0,
       "Scales every muscle's torque, beyond what size gives."},
      {"activation_speed", &Build::activation_speed, "", 0.1, 10.0,
       "Scales how fast every muscle activates and relaxes."},
      {"wingspan", &Build::wingspan, "m", 0.0, 14.0, "From tip to tip. At 0 there are no wings."},
      {"wing_power", &Build::wing_power, "W/kg", 5.0, 400.0,
       "Peak power of the muscles that beat the wings down, over the whole mass. A human has 20."},
      {"darkfire", &Build::darkfire, "body weights", 0.0, 10.0,
       "The most force that its darkfire gives. At 0 it has none, whatever the next four say."},
      {"darkfire_torque", &Build::darkfire_torque, "", 0.0, 10.0,
       "The most that it adds to a muscle, over that muscle's own torque."},
      {"darkfire_power", &Build::darkfire_power, "W/kg", 0.0, 2000.0, "The fastest that it burns."},
      {"darkfire_reserve", &Build::darkfire_reserve, "J/kg", 0.0, 1e7, "What it has to burn."},
      {"darkfire_recovery", &Build::darkfire_recovery, "W/kg", 0.0, 2000.0,
       "How fast that comes back, while none is asked for."},
      {"red", &Build::red, "", 0.0, 1.0, "Colour."},
      {"green", &Build::green, "", 0.0, 1.0, "Colour."},
      {"blue", &Build::blue, "", 0.0, 1.0, "Colour."},
  });
  return kTable;
}

}  // namespace thew::body
