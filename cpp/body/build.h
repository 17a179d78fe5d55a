// What makes one body differ from another.
#pragma once

#include <map>
#include <string>

#include "base/parameter.h"

namespace thew::body {

/// Passive properties of one joint axis.
struct JointSpec {
  double min_angle = 0.0;
  double max_angle = 0.0;
  double rest_angle = 0.0;
  double stiffness = 0.0;
  double damping = 0.0;
};

/// Field values by the name of a joint axis or muscle, then by the name of the field.
using Overrides = std::map<std::string, std::map<std::string, double>>;

/// The defaults are the human: a trained fighter.
struct Build {
  double height = 1.80;
  double mass = 75.0;
  double limb_length = 1.0;
  double mass_distribution = 1.0;
  double strength = 1.0;
  double activation_speed = 1.0;
  double wingspan = 0.0;
  double wing_power = 220.0;
  double darkfire = 0.0;
  double darkfire_torque = 3.0;
  double darkfire_power = 300.0;
  double darkfire_reserve = 8000.0;
  double darkfire_recovery = 15.0;
  double red = 0.27;
  double green = 0.42;
  double blue = 0.6;
  Overrides joints;   ///< Fields of `JointSpec`. They replace the scaled values.
  Overrides muscles;  ///< Fields of `MuscleSpec`, likewise.
};

std::span<const Parameter<JointSpec>> ParametersOf(std::type_identity<JointSpec>);
std::span<const Parameter<Build>> ParametersOf(std::type_identity<Build>);

}  // namespace thew::body
