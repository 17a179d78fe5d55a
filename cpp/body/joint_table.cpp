#include "body/joint_table.h"

#include <array>

namespace thew::body {
namespace {

// Frey-Law, Looft and Heitsman (2012), table 1, with the rest multiplier of Looft (2018).
constexpr Endurance kAnkle{0.00589, 0.00058, 15.0};
constexpr Endurance kKnee{0.01500, 0.00149, 15.0};
constexpr Endurance kTrunk{0.00755, 0.00075, 15.0};
constexpr Endurance kShoulder{0.01820, 0.00168, 15.0};
constexpr Endurance kElbow{0.00912, 0.00094, 15.0};
constexpr Endurance kGrip{0.00980, 0.00064, 30.0};
constexpr Endurance kGeneral{0.00970, 0.00091, 15.0};

// Joint: min, max and rest angle, stiffness, damping. Muscle: torque, top speed, half speed and
// the stretch of its tendon.
// clang-format off
constexpr auto kAxes = std::to_array<AxisRow>({
    {"spine_lower", "lumbar_flex", {0, 1, 0}, {-0.3, 0.8, 0.0, 10.0, 1.0}, 0.01, kTrunk,
     {"lumbar_flexor", 170, 12, 4.0}, {"lumbar_extensor", 290, 12, 4.0}},
    {"spine_lower", "lumbar_bend", {-1, 0, 0}, {-0.32, 0.32, 0.0, 10.0, 1.0}, 0.01, kTrunk,
     {"lumbar_left_bender", 150, 12, 4.0}, {"lumbar_right_bender", 150, 12, 4.0}},
    {"spine_lower", "lumbar_twist", {0, 0, 1}, {-0.25, 0.25, 0.0, 10.0, 1.0}, 0.01, kTrunk,
     {"lumbar_left_rotator", 90, 12, 4.0}, {"lumbar_right_rotator", 90, 12, 4.0}},

    {"spine_upper", "chest_flex", {0, 1, 0}, {-0.22, 0.5, 0.0, 10.0, 1.0}, 0.01, kTrunk,
     {"chest_flexor", 150, 12, 4.0}, {"chest_extensor", 220, 12, 4.0}},
    {"spine_upper", "chest_bend", {-1, 0, 0}, {-0.3, 0.3, 0.0, 10.0, 1.0}, 0.01, kTrunk,
     {"chest_left_bender", 130, 12, 4.0}, {"chest_right_bender", 130, 12, 4.0}},
    {"spine_upper", "chest_twist", {0, 0, 1}, {-0.55, 0.55, 0.0, 10.0, 1.0}, 0.01, kTrunk,
     {"chest_left_rotator", 90, 12, 4.0}, {"chest_right_rotator", 90, 12, 4.0}},

    {"neck", "neck_flex", {0, 1, 0}, {-0.45, 0.5, 0.0, 3.0, 0.5}, 0.005, kGeneral,
     {"neck_flexor", 30, 15, 4.5}, {"neck_extensor", 51, 15, 4.5}},
    {"neck", "neck_bend", {-1, 0, 0}, {-0.78, 0.78, 0.0, 3.0, 0.5}, 0.005, kGeneral,
     {"neck_left_bender", 32, 15, 4.5}, {"neck_right_bender", 32, 15, 4.5}},

    {"head", "head_flex", {0, 1, 0}, {-0.35, 0.3, 0.0, 3.0, 0.3}, 0.005, kGeneral,
     {"head_flexor", 20, 15, 4.5}, {"head_extensor", 30, 15, 4.5}},
    {"head", "head_twist", {0, 0, 1}, {-1.25, 1.25, 0.0, 1.0, 0.3}, 0.005, kGeneral,
     {"head_left_rotator", 13, 15, 4.5}, {"head_right_rotator", 13, 15, 4.5}},

    {"shoulder", "clavicle_lift", {1, 0, 0}, {-0.1, 0.78, 0.0, 10.0, 1.0}, 0.01, kShoulder,
     {"clavicle_elevator", 125, 15, 4.5}, {"clavicle_depressor", 125, 15, 4.5}},
    {"shoulder", "clavicle_reach", {0, 0, -1}, {-0.26, 0.26, 0.0, 10.0, 1.0}, 0.01, kShoulder,
     {"clavicle_protractor", 125, 15, 4.5}, {"clavicle_retractor", 95, 15, 4.5}},

    {"upper_arm", "shoulder_across", {-1, 0, 0}, {-1.75, 1.6, -0.13, 1.0, 0.4}, 0.01, kShoulder,
     {"shoulder_adductor", 128, 18, 5.4}, {"shoulder_abductor", 95, 18, 5.4}},
    {"upper_arm", "shoulder_raise", {0, -1, 0}, {-0.5, 3.0, 0.09, 1.0, 0.4}, 0.01, kShoulder,
     {"shoulder_flexor", 91, 19, 5.7}, {"shoulder_extensor", 127, 16, 4.8}},
    {"upper_arm", "shoulder_twist", {0, 0, -1}, {-1.4, 1.75, 0.2, 1.0, 0.4}, 0.01, kShoulder,
     {"shoulder_inward_rotator", 51, 19, 5.7}, {"shoulder_outward_rotator", 44, 18, 5.4}},

    {"lower_arm", "elbow", {0, -1, 0}, {0.0, 2.55, 0.25, 1.0, 0.25}, 0.005, kElbow,
     {"elbow_flexor", 101, 18, 5.4}, {"elbow_extensor", 70, 18, 5.4}},
    {"lower_arm", "forearm_twist", {0, 0, -1}, {-1.4, 1.4, 0.0, 0.5, 0.1}, 0.002, kElbow,
     {"forearm_pronator", 10, 30, 9.0}, {"forearm_supinator", 10, 30, 9.0}},

    {"hand", "wrist_flex", {-1, 0, 0}, {-1.25, 1.35, 0.0, 1.0, 0.1}, 0.002, kGrip,
     {"wrist_flexor", 39, 36, 10.8}, {"wrist_extensor", 16, 37, 11.1}},
    {"hand", "wrist_tilt", {0, -1, 0}, {-0.55, 0.36, 0.0, 1.0, 0.1}, 0.002, kGrip,
     {"wrist_radial_deviator", 10, 30, 9.0}, {"wrist_ulnar_deviator", 10, 30, 9.0}},

    {"thigh", "hip_flex", {0, -1, 0}, {-0.45, 2.18, 0.035, 3.0, 0.8}, 0.01, kGeneral,
     {"hip_flexor", 280, 9.2, 4.4, 0.15}, {"hip_extensor", 290, 9.0, 4.4, 0.15}},
    {"thigh", "hip_abduct", {1, 0, 0}, {-0.52, 0.79, 0.0, 3.0, 0.8}, 0.01, kGeneral,
     {"hip_abductor", 175, 9.0, 4.4}, {"hip_adductor", 180, 9.0, 4.4}},
    {"thigh", "hip_twist", {0, 0, -1}, {-0.79, 0.79, 0.0, 3.0, 0.8}, 0.01, kGeneral,
     {"hip_inward_rotator", 60, 9.0, 4.4}, {"hip_outward_rotator", 60, 9.0, 4.4}},

    {"shin", "knee", {0, 1, 0}, {0.0, 2.3, 0.13, 2.0, 0.4}, 0.01, kKnee,
     {"knee_flexor", 140, 17, 5.2}, {"knee_extensor", 262, 19, 4.0, 0.2}},

    {"foot", "ankle", {0, -1, 0}, {-0.87, 0.55, 0.115, 3.0, 0.4}, 0.01, kAnkle,
     {"ankle_dorsiflexor", 47, 17, 4.0}, {"ankle_plantarflexor", 255, 12, 3.6, 0.35}},
    {"foot", "ankle_roll", {-1, 0, 0}, {-0.44, 0.61, 0.0, 3.0, 0.4}, 0.01, kAnkle,
     {"ankle_invertor", 40, 12, 3.6}, {"ankle_evertor", 40, 12, 3.6}},

    {"toes", "toe", {0, -1, 0}, {-0.52, 1.4, 0.0, 3.0, 0.15}, 0.003, kAnkle,
     {"toe_extensor", 8, 25, 8.0}, {"toe_flexor", 40, 25, 8.0}},
});
// clang-format on

}  // namespace

std::span<const AxisRow> HumanAxes() { return kAxes; }

}  // namespace thew::body
