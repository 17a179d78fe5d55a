// The gains of holding and moving a weapon or a shield.
#pragma once

#include "base/gain.h"
#include "base/variant.h"

namespace thew::control {

struct WieldGains {
  static constexpr std::string_view kTopic = "Weapons";

  // clang-format off
  double stab_speed = Gain("stab_speed", 18.6, "1/s", 4.0, 30.0, "The fastest that a thrust travels its path, in paths a second.");
  double wind_rate = Gain("wind_rate", 23.3, "1/s", 5.0, 40.0, "How quickly a weapon goes to a guard or a wind-up.");
  double guard_rate = Gain("guard_rate", 27.9, "1/s", 5.0, 60.0, "How stiffly a guard holds its place.");
  double stroke_pace = Gain("stroke_pace", 1.0, "", 0.3, 1.0, "Scales the speed of every wind-up, cut and thrust.");

  // Wielding. A form places the hand and the blade in a plane through a point in the chest.
  double chest_ahead = PrivateGain("chest_ahead", -0.00808, "m", -0.2, 0.2, "How far the point that strokes turn about is ahead of the chest's centre of mass.");
  double chest_aside = PrivateGain("chest_aside", 0.0279, "m", -0.05, 0.3, "Likewise towards the weapon's side.");
  double chest_drop = PrivateGain("chest_drop", 0.0971, "m", 0.0, 0.35, "How far it is below the shoulders.");
  double carry_arc = PrivateGain("carry_arc", -0.6, "rad", -1.6, 0.5, "At rest: the hand's angle above the level, from that point.");
  double carry_lag = PrivateGain("carry_lag", 1.7, "rad", 0.3, 2.4, "At rest: the blade's angle on from the line of the hand.");
  double carry_radius = PrivateGain("carry_radius", 0.42, "m", 0.2, 0.6, "At rest: the hand's distance.");
  double carry_twist = PrivateGain("carry_twist", 0.0, "rad", -0.9, 0.5, "At rest: the chest's twist away from the weapon's side.");
  double carry_aside = PrivateGain("carry_aside", 0.45, "rad", 0.0, 1.0, "At rest: how far the weapon turns outward if the other hand bears something.");
  double carry_rate = PrivateGain("carry_rate", 8.0, "1/s", 2.0, 20.0, "Rate at which a weapon or a shield goes back to rest.");
  double carry_share = PrivateGain("carry_share", 0.0676, "", 0.01, 1.0, "At rest: the weight of a weapon's place, over that in a wind-up.");
  double carry_hold_rate = PrivateGain("carry_hold_rate", 13.0, "1/s", 3.0, 40.0, "At rest: its pull to the form.");
  double fencing_stagger = PrivateGain("fencing_stagger", 0.3, "m", 0.0, 0.6, "How far the free side's foot stands ahead, with a weapon in hand.");
  double fencing_spread = PrivateGain("fencing_spread", 0.06, "m", 0.0, 0.3, "How much wider the feet then stand.");
  double fencing_crouch = PrivateGain("fencing_crouch", 0.14, "", 0.0, 0.5, "Likewise the least crouch.");

  // The path of a cut.
  double cut_arc = PrivateGain("cut_arc", 0.983, "rad", 0.3, 2.0, "Wound up: the hand's angle from the line to the target.");
  double cut_across = PrivateGain("cut_across", -0.0355, "rad", -0.3, 0.9, "How much less that is for a cut from across the body.");
  double cut_rising = PrivateGain("cut_rising", 0.382, "rad", -0.3, 1.0, "Likewise for one from below.");
  double cut_lag = PrivateGain("cut_lag", 1.58, "rad", 0.8, 2.4, "Wound up: the blade's lag behind the hand.");
  double cut_radius = PrivateGain("cut_radius", 0.395, "m", 0.25, 0.6, "Wound up: the hand's distance.");
  double cut_near_lag = PrivateGain("cut_near_lag", 1.22, "rad", 0.8, 1.9, "The lag at the nearest target.");
  double cut_far_lag = PrivateGain("cut_far_lag", 0.48, "rad", 0.2, 1.2, "The same at the furthest.");
  double cut_near_radius = PrivateGain("cut_near_radius", 0.43, "m", 0.3, 0.6, "The hand's distance at the nearest target.");
  double cut_far_radius = PrivateGain("cut_far_radius", 0.632, "m", 0.5, 0.8, "The same at the furthest.");
  double cut_twist = PrivateGain("cut_twist", 0.335, "rad", -0.4, 0.5, "The chest's mean twist away from the weapon's side.");
  double cut_wind = PrivateGain("cut_wind", 0.199, "rad", 0.0, 1.0, "How far it winds up for a level cut.");
  double cut_unwind = PrivateGain("cut_unwind", 0.482, "rad", -0.3, 0.7, "How far it has turned the other way at the target.");
  double cut_lean = PrivateGain("cut_lean", 0.0432, "rad", -0.2, 0.4, "The chest's lean at the target.");
  double low_lean = PrivateGain("low_lean", 0.473, "", 0.0, 1.0, "More lean for each radian that the target is below the level.");
  double cut_arc_early = PrivateGain("cut_arc_early", 1.33, "", 0.0, 2.5, "Slope of the hand's arc along the path, at its start.");
  double cut_arc_late = PrivateGain("cut_arc_late", 0.355, "", 0.0, 2.5, "The same at the target.");
  double cut_lag_early = PrivateGain("cut_lag_early", 0.617, "", -1.0, 1.5, "Likewise of the lag.");
  double cut_lag_late = PrivateGain("cut_lag_late", 2.49, "", 0.5, 4.5, "The same at the target.");
  double cut_radius_early = PrivateGain("cut_radius_early", -0.167, "", -0.5, 2.5, "Likewise of the hand's distance.");
  double cut_radius_late = PrivateGain("cut_radius_late", 1.16, "", -1.0, 2.5, "The same at the target.");
  double cut_trunk_early = PrivateGain("cut_trunk_early", 1.41, "", 0.0, 3.0, "Likewise of the trunk.");
  double cut_trunk_late = PrivateGain("cut_trunk_late", 0.483, "", -0.5, 2.0, "The same at the target.");
  double cut_time = PrivateGain("cut_time", 0.192, "s", 0.1, 0.6, "How long a cut is expected to take, in leading a target.");
  double cut_room = PrivateGain("cut_room", 1.5, "rad", 0.6, 2.5, "The most follow-through that a cut's speed counts on.");
  double cut_restraint = PrivateGain("cut_restraint", 1.04, "", 0.5, 2.5, "A cut's top speed, over that which the shoulder could stop in the room that there is.");

  // The path of a thrust.
  double stab_from = PrivateGain("stab_from", 0.22, "m", -0.2, 0.45, "How far ahead the hand starts.");
  double stab_to = PrivateGain("stab_to", 0.704, "m", 0.25, 0.9, "The furthest that it ends.");
  double stab_drop = PrivateGain("stab_drop", 0.108, "m", 0.0, 0.45, "How far below the line to the target it ends.");
  double stab_roll = PrivateGain("stab_roll", 0.188, "rad", -1.0, 1.2, "Roll of its plane away from the weapon's side.");
  double stab_wind = PrivateGain("stab_wind", 0.175, "rad", -0.3, 1.0, "The chest's twist towards the weapon's side at the start.");
  double stab_unwind = PrivateGain("stab_unwind", 0.411, "rad", -0.8, 0.8, "Its twist the other way at the target.");
  double stab_lean = PrivateGain("stab_lean", 0.0326, "rad", -0.1, 0.5, "Its lean at the target.");
  double stab_time = PrivateGain("stab_time", 0.229, "s", 0.08, 0.6, "How long a thrust is expected to take, in leading a target.");

  // Following a form.
  double stroke_drive = PrivateGain("stroke_drive", 402.0, "1/s²", 20.0, 1500.0, "Acceleration along a path that a stroke asks for.");
  double stroke_governor = PrivateGain("stroke_governor", 83.8, "1/s", 10.0, 200.0, "Rate at which it closes on its top speed.");
  double drive_time = PrivateGain("drive_time", 0.1, "s", 0.0, 0.3, "For how long it is driven on against what it meets.");
  double wound_up = PrivateGain("wound_up", 0.165, "", 0.05, 0.8, "How near the form must be to its wind-up for a stroke to start.");
  double join_rate = PrivateGain("join_rate", 42.0, "1/s", 4.0, 50.0, "Pull of the form onto the path.");
  double strike_rate = PrivateGain("strike_rate", 49.9, "1/s", 8.0, 70.0, "Pull of the striking place to the form.");
  double hold_rate = PrivateGain("hold_rate", 25.7, "1/s", 5.0, 40.0, "The same outside a stroke.");
  double blade_rate = PrivateGain("blade_rate", 37.5, "1/s", 5.0, 60.0, "Pull of the weapon's angle to the form.");
  double coast_rate = PrivateGain("coast_rate", 8.47, "1/s", 0.0, 20.0, "Rate at which it slows when the muscles have nothing to spare.");
  double cut_push_weight = PrivateGain("cut_push_weight", 0.207, "", 0.002, 2.0, "A cut's acceleration along its path.");
  double stab_push_weight = PrivateGain("stab_push_weight", 0.0142, "", 0.0005, 1.0, "The same for a thrust.");
  double wind_push_weight = PrivateGain("wind_push_weight", 2210.0, "", 20.0, 30000.0, "The form's move outside a stroke keeps its pace.");
  double range_weight = PrivateGain("range_weight", 5.63, "", 0.05, 30.0, "In a cut: the striking place, along the blade.");
  double plane_weight = PrivateGain("plane_weight", 42.8, "", 0.1, 60.0, "The same out of the plane.");
  double along_weight = PrivateGain("along_weight", 19.8, "", 0.05, 30.0, "The same along its travel.");
  double stab_along_weight = PrivateGain("stab_along_weight", 2.37, "", 0.05, 30.0, "In a thrust: the point, along the blade.");
  double stab_line_weight = PrivateGain("stab_line_weight", 8.27, "", 0.1, 60.0, "The same across it.");
  double edge_weight = PrivateGain("edge_weight", 0.13, "", 0.003, 3.0, "In a stroke: the blade's angle about its length.");
  double lag_weight = PrivateGain("lag_weight", 0.642, "", 0.01, 10.0, "The same in the plane.");
  double flat_weight = PrivateGain("flat_weight", 0.665, "", 0.01, 10.0, "The same out of it.");
  double early_share = PrivateGain("early_share", 0.391, "", 0.05, 1.0, "Share of the weights for precision that holds at the start of a stroke.");
  double wind_weight = PrivateGain("wind_weight", 0.561, "", 0.01, 5.0, "Outside a stroke: the weapon's place.");
  double wind_point = PrivateGain("wind_point", 0.425, "", 0.0, 1.0, "Where that is taken, as a share of the way to the striking place.");
  double wind_angle_share = PrivateGain("wind_angle_share", 0.115, "", 0.01, 3.0, "Weight of its direction, over that of its place.");
  double wind_edge_share = PrivateGain("wind_edge_share", 0.0116, "", 0.001, 0.5, "Likewise of its angle about its length.");
  double wield_trunk_rate = PrivateGain("wield_trunk_rate", 18.2, "1/s", 3.0, 30.0, "Angle of the pelvis and the chest in an attack or a guard.");
  double wield_yaw_weight = PrivateGain("wield_yaw_weight", 0.13, "", 0.01, 20.0, "Likewise the weight of their heading.");
  double wield_trunk_share = PrivateGain("wield_trunk_share", 1.48, "", 0.05, 10.0, "Likewise the weight of their tilt, over the usual.");
  double wield_hip_share = PrivateGain("wield_hip_share", 0.679, "", 0.0, 1.0, "The pelvis' part in the twist and lean of a form.");
  double charge_pace = PrivateGain("charge_pace", 0.528, "", 0.2, 1.0, "In a run: the share of their usual speed that a stroke and its wind-up have.");
  double charge_lead = PrivateGain("charge_lead", 1.55, "", 0.5, 3.0, "A cut on the move starts this many times its own length before it is due.");
  double charge_stab_lead = PrivateGain("charge_stab_lead", 0.65, "", 0.2, 3.0, "The same for a thrust.");
  double charge_timing = PrivateGain("charge_timing", 1.26, "", 0.6, 3.0, "Its speed, over the even one that would end it when it is due.");
  double charge_weight_share = PrivateGain("charge_weight_share", 0.35, "", 0.003, 1.0, "Likewise of the weapon's weights.");
  double charge_trunk_share = PrivateGain("charge_trunk_share", 0.0508, "", 0.0, 1.0, "Likewise of the trunk's twist and lean.");
  double charge_gain_share = PrivateGain("charge_gain_share", 0.0241, "", 0.0, 1.0, "Likewise how far the trunk takes the gains for wielding.");

  // The follow-through.
  double follow_time = PrivateGain("follow_time", 0.173, "s", 0.05, 0.6, "Its longest time.");
  double follow_calm = PrivateGain("follow_calm", 2.54, "1/s", 0.5, 12.0, "Speed of the form at which a new attack may cut it short.");
  double follow_arc = PrivateGain("follow_arc", 0.0783, "rad", -0.5, 1.2, "How much further the hand goes.");
  double follow_lag = PrivateGain("follow_lag", 0.515, "rad", 0.0, 2.0, "The least lag with which it ends.");
  double follow_radius = PrivateGain("follow_radius", 0.36, "m", 0.3, 0.75, "The hand's distance at its end.");
  double follow_lean = PrivateGain("follow_lean", -0.25, "rad", -0.5, 0.3, "Lean that it adds.");
  double follow_rate = PrivateGain("follow_rate", 7.81, "1/s", 3.0, 40.0, "Rate at which the form comes to rest.");
  double recall_rate = PrivateGain("recall_rate", 39.6, "1/s", 5.0, 80.0, "The same for a stroke that is called back.");
  double follow_weight = PrivateGain("follow_weight", 0.129, "", 0.003, 3.0, "The weapon's place.");
  double follow_push_weight = PrivateGain("follow_push_weight", 1780.0, "", 20.0, 30000.0, "The form keeps its pace.");

  // The joints of an arm that wields.
  double slack_raise = PrivateGain("slack_raise", 0.96, "rad", -0.3, 1.8, "The angle forward that the upper arm prefers.");
  double slack_spread = PrivateGain("slack_spread", 0.486, "rad", -0.2, 1.2, "Likewise outward.");
  double slack_elbow = PrivateGain("slack_elbow", 1.13, "rad", 0.3, 2.2, "Likewise the elbow's bend.");
  double slack_weight = PrivateGain("slack_weight", 0.000439, "", 5e-05, 0.05, "Weight of those preferences.");
  double untangling = PrivateGain("untangling", 11.6, "1/m²", 0.0, 200.0, "How that grows with the square of the weapon's distance from its form.");
  double slack_clavicle_weight = PrivateGain("slack_clavicle_weight", 0.00435, "", 0.0002, 0.3, "The shoulder girdle.");
  double slack_wrist_share = PrivateGain("slack_wrist_share", 0.46, "", 0.05, 20.0, "The leading wrist, over the shoulder.");
  double slack_helper_share = PrivateGain("slack_helper_share", 8.56, "", 0.2, 100.0, "Likewise the second hand's.");
  double helper_turn_weight = PrivateGain("helper_turn_weight", 0.0166, "", 0.0001, 0.1, "The second hand lies along the hilt.");

  // Clearance.
  double clear_rate = PrivateGain("clear_rate", 26.7, "1/s", 4.0, 50.0, "Braking of a weapon before its wielder.");
  double clear_margin = PrivateGain("clear_margin", 0.0675, "m", 0.0, 0.15, "Gap at which that ends.");
  double clear_weight = PrivateGain("clear_weight", 1.22, "", 0.002, 30.0, "Its weight.");
  double clear_strike_share = PrivateGain("clear_strike_share", 0.242, "", 0.01, 10.0, "The same in a stroke, over that.");
  double floor_rate = PrivateGain("floor_rate", 13.1, "1/s", 4.0, 50.0, "Braking of a weapon's point before the floor.");
  double floor_margin = PrivateGain("floor_margin", 0.0942, "m", 0.0, 0.5, "Height at which that ends.");
  double floor_weight = PrivateGain("floor_weight", 2.27, "", 0.002, 30.0, "Its weight.");
  double elbow_rate = PrivateGain("elbow_rate", 30.0, "1/s", 8.0, 60.0, "Braking of a forearm before the trunk, the head and the other forearm.");
  double elbow_margin = PrivateGain("elbow_margin", 0.00115, "m", -0.02, 0.06, "Gap at which that ends.");
  double elbow_weight = PrivateGain("elbow_weight", 2.54, "", 0.02, 50.0, "Its weight.");

  // Guards.
  double guard_spread = PrivateGain("guard_spread", 0.803, "", 0.0, 1.5, "How far a side guard is out, over how far it is ahead.");
  double guard_rise = PrivateGain("guard_rise", 1.06, "", 0.0, 1.5, "Likewise how far a high guard is up.");
  double guard_sink = PrivateGain("guard_sink", 0.9, "", 0.0, 1.5, "Likewise how far a low guard is down.");
  double guard_level = PrivateGain("guard_level", 0.303, "", -0.5, 0.8, "Likewise how far every guard is up.");
  double guard_radius = PrivateGain("guard_radius", 0.592, "m", 0.25, 0.65, "The hand's distance.");
  double guard_lag = PrivateGain("guard_lag", 1.51, "rad", 0.8, 2.4, "The blade's angle on from the line of the hand.");
  double guard_roll = PrivateGain("guard_roll", 1.59, "rad", 0.6, 1.8, "The most that the blade lies over to the free side.");
  double guard_strong = PrivateGain("guard_strong", 0.187, "m", 0.1, 0.6, "How far from the hand a blow is meant to be met.");
  double guard_twist = PrivateGain("guard_twist", 0.71, "", -0.5, 1.2, "Share of a side guard's bearing that the chest takes.");
  double guard_point = PrivateGain("guard_point", 0.281, "", 0.0, 1.0, "Where a guard is held in place, as a share of the way to the striking place.");
  double guard_share = PrivateGain("guard_share", 5.84, "", 0.1, 30.0, "Weight of the weapon's task in a guard or a bind, over that in a wind-up.");

  // The bind.
  double press_radius = PrivateGain("press_radius", 0.55, "m", 0.3, 0.65, "The hand's distance before there is any force.");
  double press_damping = PrivateGain("press_damping", 20.0, "1/s", 2.0, 80.0, "Damping of the hand along the push, where its place is left free.");
  double press_spring = PrivateGain("press_spring", 0.45, "1/m", 0.05, 2.0, "Body weights by which its own force grows as the hand is pushed in.");
  double press_judging = PrivateGain("press_judging", 1.5, "s", 0.1, 3.0, "Lag with which it judges how far its hand is pushed in.");
  double press_roll = PrivateGain("press_roll", 1.11, "rad", 0.2, 1.2, "How far the blade lies over to the free side.");
  double press_lag = PrivateGain("press_lag", 1.4, "rad", 1.0, 2.0, "The blade's angle from the line of the push.");
  double press_strong = PrivateGain("press_strong", 0.22, "m", 0.1, 0.4, "How far from the hand the blades are meant to cross.");
  double press_level = PrivateGain("press_level", 0.205, "m", -0.4, 0.3, "How far above the middle of the two chests.");
  double press_lean = PrivateGain("press_lean", 0.1, "rad", -0.2, 0.5, "The chest's lean.");

  // Shields.
  double shield_reach = PrivateGain("shield_reach", 0.36, "m", 0.2, 0.55, "From the chest to a shield on the forearm.");
  double buckler_reach = PrivateGain("buckler_reach", 0.52, "m", 0.3, 0.7, "The same for one in the fist.");
  double shield_aside = PrivateGain("shield_aside", 0.45, "rad", 0.0, 1.2, "At rest: its bearing to its own side.");
  double shield_sink = PrivateGain("shield_sink", 0.35, "rad", -0.3, 1.0, "At rest: its bearing below the level.");
  double shield_away = PrivateGain("shield_away", 1.2, "rad", 0.3, 1.6, "Its bearing to its own side while the other hand attacks.");
  double shield_spread = PrivateGain("shield_spread", 0.55, "rad", 0.0, 1.0, "Its bearing towards the line of a guard.");
  double shield_rate = PrivateGain("shield_rate", 18.0, "1/s", 4.0, 40.0, "Pull to its place in an attack or a guard.");
  double shield_weight = PrivateGain("shield_weight", 0.4, "", 0.02, 10.0, "Its place.");

  static constexpr auto kVariants = std::to_array<Variant>({
      {kOneHanded, "chest_aside", Variant::kPlus, 0.132},
      {kOneHanded, "carry_lag", Variant::kTimes, 1.09},
      {kOneHanded, "cut_lag", Variant::kTimes, 1.61},
      {kOneHanded, "cut_near_lag", Variant::kTimes, 1.29},
      {kOneHanded, "cut_near_radius", Variant::kTimes, 0.463},
      {kOneHanded, "stab_to", Variant::kTimes, 0.697},
      {kOneHanded, "wind_rate", Variant::kTimes, 21.6},
      {kOneHanded, "cut_arc", Variant::kTimes, 0.839},
      {kOneHanded, "cut_across", Variant::kPlus, 0.282},
      {kOneHanded, "cut_radius", Variant::kTimes, 0.439},
      {kOneHanded, "cut_far_lag", Variant::kTimes, 0.668},
      {kOneHanded, "cut_far_radius", Variant::kTimes, 0.745},
      {kOneHanded, "cut_twist", Variant::kPlus, 0.296},
      {kOneHanded, "cut_lag_late", Variant::kTimes, 4.07},
      {kOneHanded, "cut_restraint", Variant::kTimes, 0.87},
      {kOneHanded, "cut_push_weight", Variant::kTimes, 0.12},
      {kOneHanded, "cut_wind", Variant::kTimes, 0.379},
      {kOneHanded, "cut_unwind", Variant::kPlus, 0.0698},
      {kOneHanded, "cut_arc_late", Variant::kTimes, 0.21},
      {kOneHanded, "cut_lag_early", Variant::kPlus, 0.682},
      {kOneHanded, "cut_radius_early", Variant::kPlus, 0.976},
      {kOneHanded, "range_weight", Variant::kTimes, 1.43},
      {kOneHanded, "plane_weight", Variant::kTimes, 2.82},
      {kOneHanded, "along_weight", Variant::kTimes, 1.38},
      {kOneHanded, "lag_weight", Variant::kTimes, 0.259},
      {kOneHanded, "wind_angle_share", Variant::kTimes, 0.0317},
      {kOneHanded, "wind_push_weight", Variant::kTimes, 114.0},
      {kOneHanded, "follow_weight", Variant::kTimes, 0.182},
      {kOneHanded, "follow_lean", Variant::kPlus, -0.233},
      {kOneHanded, "stab_from", Variant::kPlus, 0.0609},
      {kOneHanded, "stab_push_weight", Variant::kTimes, 0.0158},
      {kOneHanded, "stab_drop", Variant::kTimes, 0.175},
      {kOneHanded, "stab_roll", Variant::kPlus, 0.389},
      {kOneHanded, "stab_unwind", Variant::kPlus, 0.381},
      {kOneHanded, "follow_arc", Variant::kPlus, 0.205},
      {kOneHanded, "follow_lag", Variant::kTimes, 1.7},
      {kOneHanded, "follow_radius", Variant::kTimes, 0.56},
      {kOneHanded, "follow_rate", Variant::kTimes, 10.2},
      {kOneHanded, "slack_raise", Variant::kPlus, 0.597},
      {kOneHanded, "slack_spread", Variant::kPlus, 0.156},
      {kPole, "chest_ahead", Variant::kPlus, -0.0371},
      {kPole, "chest_aside", Variant::kPlus, 0.153},
      {kPole, "carry_arc", Variant::kPlus, -0.798},
      {kPole, "carry_radius", Variant::kTimes, 0.22},
      {kPole, "carry_twist", Variant::kPlus, -0.789},
      {kPole, "stab_from", Variant::kPlus, -0.137},
      {kPole, "stab_to", Variant::kTimes, 0.424},
      {kPole, "stab_drop", Variant::kTimes, 0.349},
      {kPole, "stab_roll", Variant::kPlus, -0.122},
      {kPole, "stab_wind", Variant::kPlus, 0.669},
      {kPole, "stab_unwind", Variant::kPlus, -0.789},
      {kPole, "cut_arc", Variant::kTimes, 0.307},
      {kPole, "cut_lag", Variant::kTimes, 0.813},
      {kPole, "cut_radius", Variant::kTimes, 0.211},
      {kPole, "cut_near_radius", Variant::kTimes, 0.17},
      {kPole, "cut_far_radius", Variant::kTimes, 0.225},
      {kPole, "cut_twist", Variant::kPlus, -0.324},
      {kPole, "slack_raise", Variant::kPlus, 0.388},
      {kPole, "guard_radius", Variant::kTimes, 0.281},
      {kPole, "carry_hold_rate", Variant::kTimes, 5.4},
      {kPole, "hold_rate", Variant::kTimes, 6.19},
      {kPole, "blade_rate", Variant::kTimes, 30.9},
      {kPole, "strike_rate", Variant::kTimes, 43.3},
      {kPole, "guard_rate", Variant::kTimes, 5.86},
      {kPole, "wind_rate", Variant::kTimes, 17.6},
      {kPole, "follow_rate", Variant::kTimes, 16.9},
      {kPole, "stab_push_weight", Variant::kTimes, 0.0455},
      {kPole, "stab_line_weight", Variant::kTimes, 4.9},
      {kPole, "stab_along_weight", Variant::kTimes, 0.413},
      {kPole, "slack_spread", Variant::kPlus, 0.497},
      {kPole, "slack_wrist_share", Variant::kTimes, 0.201},
      {kPole, "wind_weight", Variant::kTimes, 1.53},
      {kPole, "wind_angle_share", Variant::kTimes, 0.191},
      {kPole, "lag_weight", Variant::kTimes, 0.218},
      {kPole, "flat_weight", Variant::kTimes, 0.088},
      {kPole, "stab_lean", Variant::kPlus, 0.0968},
  });
  // clang-format on
};

}  // namespace thew::control
