// The prescribed poses in which armour is fitted and measured.
#pragma once

#include <array>
#include <map>
#include <span>
#include <string>
#include <string_view>

#include "body/body.h"
#include "equipment/armour/pattern.h"

namespace thew::equipment {

/// These stand for the three angles of both shoulders. An arm is raised from hanging in a plane
/// that is 0 to the side and positive forward, and turned inward about its length.
inline constexpr std::array<std::string_view, 3> kArmAngles{"arm_plane", "arm_raise", "arm_turn"};

/// The neutral pose, changed by these angles. A joint that is named with no side is both.
Vector PoseWith(const body::Body& body, const std::map<std::string, double, std::less<>>& angles);

/// Whether `PoseWith` takes any notice of it. Not every body has wings.
bool HasJoint(const body::Body& body, std::string_view name);

/// The neutral pose, and then a grid over each motion, as rows.
/// @param ease The share of each motion that counts.
Matrix PosesOver(const body::Body& body, std::span<const std::vector<JointSpan>> motions,
                 double ease);

}  // namespace thew::equipment
