// The gains of standing, stepping and walking.
#pragma once

#include "base/gain.h"
#include "base/variant.h"

namespace thew::control {

struct WalkGains {
  static constexpr std::string_view kTopic = "Balance and walking";

  // clang-format off
  double ankle_response = Gain("ankle_response", 1.8, "", 0.1, 6.0, "How hard the ankles drive the body back over its feet: the centre of pressure goes this far past the capture point for each metre of its error.");
  double stand_back = Gain("stand_back", 0.024, "m", -0.03, 0.06, "How far behind the middle of the soles the weight rests in standing.");
  double step_trigger = Gain("step_trigger", 0.012, "m", -0.02, 0.1, "How far outside the feet the capture point has to be to force a step.");
  double friction_share = Gain("friction_share", 0.7, "", 0.3, 1.0, "The share of the believed friction that the feet plan to use.");
  double pace_acceleration = Gain("pace_acceleration", 60.0, "m/s²", 0.2, 60.0, "The fastest that the velocity which is aimed at changes. At its most, the legs set the limit.");
  double top_speed = Gain("top_speed", 7.5, "m/s", 0.2, 12.0, "The fastest run that is attempted on fresh legs.");
  double top_turn = Gain("top_turn", 2.6, "1/s", 0.2, 4.0, "The fastest turn that is attempted, in radians a second.");
  double stumble_speed = PrivateGain("stumble_speed", 1.8, "m/s", 0.3, 5.0, "The speed that a push is expected to leave, from which the athlete takes the body from the solve.");
  double stumble_reach = PrivateGain("stumble_reach", 0.6, "", 0.2, 2.0, "Likewise how far the capture point may run from the feet, over the hip height.");
  double planned_speed = PrivateGain("planned_speed", 4.4, "m/s", 0.2, 12.0, "The fastest run that the planners attempt without darkfire.");
  double planned_turn = PrivateGain("planned_turn", 1.6, "1/s", 0.2, 4.0, "The fastest turn that they attempt, on the ground or in the air.");
  double planned_acceleration = PrivateGain("planned_acceleration", 1.7, "m/s²", 0.2, 5.0, "The fastest that their velocity changes.");
  double swing_time = Gain("swing_time", 0.537, "s", 0.2, 0.7, "How long a foot is in the air in a slow walk.");
  double shortest_swing = Gain("shortest_swing", 0.232, "s", 0.1, 0.4, "The least time that a step may take, as when it catches a push.");
  double transfer_time = Gain("transfer_time", 0.0564, "s", 0.03, 0.3, "How long both feet are down between two steps of a walk.");
  double ledge_lead = Gain("ledge_lead", 0.389, "", 0.0, 1.0, "How far forward the weight goes in a step up, for each metre still to be climbed.");
  double step_width = Gain("step_width", 0.18, "m", 0.08, 0.35, "The distance between the two feet across a walk.");
  double reach_forward = Gain("reach_forward", 1.05, "m", 0.3, 1.4, "The furthest that a foot lands ahead of the standing one.");
  double reach_backward = Gain("reach_backward", 0.71, "m", 0.3, 1.4, "The furthest that a foot lands behind the standing one.");
  double reach_sideways = Gain("reach_sideways", 1.16, "m", 0.3, 1.4, "The furthest that a foot lands to the side of the standing one.");
  double swing_acceleration = Gain("swing_acceleration", 47.9, "m/s²", 5.0, 90.0, "The acceleration of a swinging foot that a step is planned on. More allows longer quick steps.");
  double miss_cost = Gain("miss_cost", 129.0, "", 1.0, 2000.0, "How much a step is moved or hurried to regain balance at once, and not over the next steps.");
  double toe_time = Gain("toe_time", 0.161, "s", 0.0, 0.25, "How long the standing foot is on its toes at the end of a long step.");
  double clearance = Gain("clearance", 0.0231, "m", 0.01, 0.2, "How high a swinging foot is lifted in a walk.");
  double run_speed = Gain("run_speed", 1.9, "m/s", 1.0, 3.0, "The speed at which a walk becomes a run.");
  double swing_rate = Gain("swing_rate", 10.9, "1/s", 5.0, 70.0, "How tightly a swinging foot follows its path.");
  double reach_rate = Gain("reach_rate", 16.0, "1/s", 2.0, 40.0, "How quickly a hand closes on what it reaches for.");

  // Sensing and balance.
  double choice_anticipation = PrivateGain("choice_anticipation", 0.245, "s", 0.0, 0.4, "How much longer a hard push is expected to last, in choosing the foot that steps.");
  double sole_margin = PrivateGain("sole_margin", 0.012, "m", 0.002, 0.03, "Rim of the sole on which no pressure is planned.");

  // Pace.
  double pace_grip = PrivateGain("pace_grip", 0.2, "", 0.05, 0.7, "The share of the friction that a change of pace may use.");
  double pace_lead = PrivateGain("pace_lead", 0.5, "m/s", 0.2, 1.5, "How far a walking pace may be ahead of the body. A running one may be twice as far.");
  double pace_trim = PrivateGain("pace_trim", 0.5, "1/s", 0.0, 2.0, "Rate at which a lasting error in speed is corrected.");
  double top_backward = PrivateGain("top_backward", 1.4, "m/s", 0.2, 4.0, "The fastest travel backward that is attempted.");
  double top_sideways = PrivateGain("top_sideways", 0.9, "m/s", 0.2, 3.0, "The fastest travel sideways that is attempted.");
  double slope_speed = PrivateGain("slope_speed", 6.0, "m/s", 0.5, 12.0, "The top speed on a slope of 6%. It halves as the slope doubles.");
  double running_vigour = PrivateGain("running_vigour", 0.55, "", 0.2, 0.9, "Strength of the worse leg, where the fresh human has 1, below which the body only walks.");
  double turn_acceleration = PrivateGain("turn_acceleration", 2.6, "m/s²", 0.5, 8.0, "Greatest speed times rate of turn.");

  // Step timing.
  double swing_shortening = PrivateGain("swing_shortening", 0.0617, "s²/m", 0.0, 0.16, "How much shorter a swing gets with speed.");
  double transfer_horizon = PrivateGain("transfer_horizon", 0.0671, "s", 0.04, 0.5, "Time in which a transfer corrects the capture point.");
  double transfer_hurry = PrivateGain("transfer_hurry", 5.4, "", 0.0, 8.0, "Extra speed of a transfer when the old foot is of no use.");
  double transfer_slack = PrivateGain("transfer_slack", 0.0497, "m", 0.005, 0.3, "How far the capture point may lag before a transfer waits for it.");
  double longest_wait = PrivateGain("longest_wait", 0.4, "s", 0.0, 1.0, "Longest that a transfer waits.");
  double scuff_share = PrivateGain("scuff_share", 0.652, "", 0.4, 0.95, "Share of a swing before which touching the ground is only a scuff.");
  double sparing = PrivateGain("sparing", 0.4, "", 0.0, 0.7, "How much less time is spent on a leg that is of no use than on a sound one.");
  double ledge_period = PrivateGain("ledge_period", 0.68, "s", 0.3, 1.2, "Time for each stair that the pace is held to.");
  double ledge_time = PrivateGain("ledge_time", 0.746, "s/m", 0.0, 2.0, "Time that a swing gains for each metre of a step up or down.");

  // Step placement.
  double foot_gap = PrivateGain("foot_gap", 0.0346, "m", 0.0, 0.12, "Least gap between the soles.");
  double reach_across = PrivateGain("reach_across", 0.0201, "m", 0.0, 0.6, "Furthest step across the front of the standing foot.");
  double crossing_lead = PrivateGain("crossing_lead", 0.484, "m", 0.15, 0.8, "How far ahead of that foot such a step has to land.");
  double crossing_start = PrivateGain("crossing_start", -0.179, "m", -0.2, 0.4, "How far ahead of it the swinging foot may start across.");
  double crossing_cost = PrivateGain("crossing_cost", 0.404, "m²", 0.0, 10.0, "Cost of such a step.");
  double crossing_time = PrivateGain("crossing_time", 0.045, "s", 0.0, 0.3, "Time that it loses in going round the standing leg.");
  double crossing_clearance = PrivateGain("crossing_clearance", 0.00383, "m", 0.0, 0.3, "How much higher it is lifted.");
  double foot_roll = PrivateGain("foot_roll", 0.0691, "s", 0.0, 0.1, "Travel of the pressure from heel to toe, for each m/s of speed.");
  double pressure_cost = PrivateGain("pressure_cost", 1.08, "", 0.05, 100.0, "Cost of moving the pressure, against that of moving the step.");
  double timing_cost = PrivateGain("timing_cost", 1.33, "m²/s²", 0.05, 100.0, "Cost of changing the time of a step.");
  double switch_ratio = PrivateGain("switch_ratio", 0.182, "", 0.0, 1.0, "The other foot steps instead if its cost is below this share.");

  // A step whose place is given.
  double placed_lead = PrivateGain("placed_lead", 0.84, "", 0.4, 1.05, "Share of the step's length that the capture point has covered at landing.");
  double placed_side_lead = PrivateGain("placed_side_lead", 0.789, "", 0.3, 1.0, "Share of the step's width that it has covered.");
  double placed_acceleration = PrivateGain("placed_acceleration", 13.5, "m/s²", 10.0, 50.0, "The most that the swing may need.");
  double placed_horizon = PrivateGain("placed_horizon", 0.141, "s", 0.04, 0.3, "Shortest time in which the pressure corrects the capture point.");
  double placed_hurry = PrivateGain("placed_hurry", 0.15, "", 0.01, 0.6, "How fast the time of landing may change, over the clock.");
  double placed_core = PrivateGain("placed_core", 0.528, "", 0.1, 1.0, "Share of the standing sole's length within which the pressure must be able to stay, for the other foot to lift.");
  double placed_side_core = PrivateGain("placed_side_core", 0.447, "", 0.1, 1.0, "Share of that sole's width.");
  double placed_pressure = PrivateGain("placed_pressure", 0.00917, "m", -0.05, 0.05, "How far ahead of the sole's middle the weight is sent.");
  double placed_shift_time = PrivateGain("placed_shift_time", 0.137, "s", 0.05, 0.4, "Shortest time in which the weight is sent there.");
  double placed_impatience = PrivateGain("placed_impatience", 0.0317, "m/s", 0.001, 0.5, "How far it will miss that place, for each second that this saves.");
  double placed_shift_speed = PrivateGain("placed_shift_speed", 1.1, "m/s", 0.3, 2.5, "The fastest that the capture point is moved meanwhile.");

  // Legs.
  double stance_knee = PrivateGain("stance_knee", 0.0824, "rad", 0.08, 0.8, "Bend of the standing knee during a step.");
  double landing_knee = PrivateGain("landing_knee", 0.203, "rad", 0.08, 0.9, "Bend planned for the knee that lands.");
  double push_off_knee = PrivateGain("push_off_knee", 1.14, "rad", 0.1, 1.4, "Bend of the knee whose heel is up, as it hands over.");
  double swing_knee = PrivateGain("swing_knee", 1.09, "rad", 0.2, 1.8, "Bend of the knee early in its swing.");
  double straightest_knee = PrivateGain("straightest_knee", 0.07, "rad", 0.02, 0.2, "Least bend: a straight leg cannot lift its foot.");
  double heel_strike = PrivateGain("heel_strike", 0.086, "s/m", 0.0, 0.35, "Toe-up angle at landing, in radians for each m/s of speed.");
  double toe_pressure = PrivateGain("toe_pressure", 0.013, "m", 0.0, 0.05, "How far past the ball of the foot the pressure is planned, once the heel is up.");
  double highest_heel = PrivateGain("highest_heel", 0.881, "rad", 0.2, 1.2, "Pitch of the standing foot that the height of the hips may count on.");
  double heel_rise = PrivateGain("heel_rise", 5.43, "m/s²", -3.0, 6.0, "It rises sooner in a fall, once staying down would drop the hips this much faster.");
  double heel_rise_lead = PrivateGain("heel_rise_lead", 0.218, "m", 0.0, 0.6, "How far past the toe the capture point must be for that.");
  double lift_speed = PrivateGain("lift_speed", 0.105, "m/s", 0.0, 0.8, "Upward speed that is added to a foot's as it lifts.");
  double hanging_share = PrivateGain("hanging_share", 0.46, "", 0.15, 0.8, "Share of the swing for which the foot hangs from the shin.");
  double arrival_lead = PrivateGain("arrival_lead", 0.00967, "s", 0.0, 0.08, "How long before landing the foot is over its footstep.");
  double strike_lead = PrivateGain("strike_lead", 0.154, "s", 0.0, 0.2, "How long before landing the foot has its angle.");
  double swing_knee_share = PrivateGain("swing_knee_share", 0.39, "", 0.1, 0.6, "Share of the swing for which the knee is bent on purpose.");
  double wary_clearance = PrivateGain("wary_clearance", 0.09, "m", 0.0, 0.2, "What is added to `clearance` for a few steps after a foot has struck something.");
  double snag_height = PrivateGain("snag_height", 0.0751, "m", 0.02, 0.2, "How high the thing that it struck is taken to be.");
  double ledge_clearance = PrivateGain("ledge_clearance", 0.0764, "m", 0.02, 0.2, "Height of the sole over a step that it passes.");
  double ledge_rate = PrivateGain("ledge_rate", 25.0, "1/s", 5.0, 80.0, "Stiffness with which a swinging foot keeps back from a step that it has yet to clear.");
  double rise_share = PrivateGain("rise_share", 0.326, "", 0.15, 0.7, "Share of the swing in which the foot rises.");
  double landing_speed = PrivateGain("landing_speed", 0.146, "m/s", 0.02, 1.0, "Downward speed of the foot as it lands.");
  double landing_horizon = PrivateGain("landing_horizon", 0.172, "s", 0.05, 0.5, "Shortest time in which the hips come down for a landing.");
  double landing_sink = PrivateGain("landing_sink", 0.189, "", 0.0, 0.5, "Downward speed of the hips at landing, over the travel speed.");
  double hips_up = PrivateGain("hips_up", 2.83, "m/s²", 0.5, 20.0, "Largest upward acceleration of the hips.");
  double hips_down = PrivateGain("hips_down", 2.89, "m/s²", 0.5, 9.0, "Largest downward acceleration of the hips.");
  double swing_anchor = PrivateGain("swing_anchor", 4.4, "1/s", 0.0, 30.0, "Rate at which a swing's path gives way to where the foot is.");
  double avoid_rate = PrivateGain("avoid_rate", 39.1, "1/s", 1.0, 40.0, "Stiffness with which a swinging foot keeps clear of the other.");

  // Running. These hold at 3.5 m/s.
  double run_approach = PrivateGain("run_approach", 0.724, "", 0.3, 1.0, "Pace of the walk that leads into a run, over `run_speed`.");

  // Landing.
  double ready_knee = PrivateGain("ready_knee", 0.549, "rad", 0.1, 1.2, "Bend of the knees in the air.");
  double ready_pitch = PrivateGain("ready_pitch", 0.123, "rad", 0.0, 0.8, "How far the toes then point down.");
  double ready_ahead = PrivateGain("ready_ahead", 0.018, "m", -0.15, 0.15, "How far ahead of the centre of mass the feet are held.");
  double ready_lead = PrivateGain("ready_lead", 0.2, "s", 0.0, 0.4, "What that gains for each m/s of travel.");
  double cushion_speed = PrivateGain("cushion_speed", 0.725, "m/s", 0.3, 2.0, "Downward speed above which the legs give way to stop it.");
  double cushion_hold = PrivateGain("cushion_hold", 0.239, "", 0.1, 2.0, "Share of that speed above which no step is begun.");
  double cushion_time = PrivateGain("cushion_time", 0.0659, "s", 0.03, 0.2, "How far they give, for each m/s of it.");

  // Natural frequencies of the objectives.
  double height_rate = PrivateGain("height_rate", 26.2, "1/s", 2.0, 40.0, "Height of the hips.");
  double foot_rate = PrivateGain("foot_rate", 16.5, "1/s", 4.0, 50.0, "Angle of a foot.");
  double lift_rate = PrivateGain("lift_rate", 25.8, "1/s", 5.0, 70.0, "Height of a swinging foot.");
  double hanging_rate = PrivateGain("hanging_rate", 32.8, "1/s", 4.0, 50.0, "Ankle of a foot that hangs.");
  double rocker_rate = PrivateGain("rocker_rate", 80.0, "1/s", 5.0, 80.0, "Descent of the sole after a heel strike.");
  double toe_knee_rate = PrivateGain("toe_knee_rate", 10.7, "1/s", 4.0, 40.0, "Knee of a leg whose heel is up.");
  double toe_rate = PrivateGain("toe_rate", 74.4, "1/s", 5.0, 80.0, "Angle of the toes.");
  double stance_damping = PrivateGain("stance_damping", 69.3, "1/s", 2.0, 160.0, "Rate at which a planted foot is brought to rest.");

  // Weights in the whole-body solve.
  double stance_weight = PrivateGain("stance_weight", 36.2, "", 1.0, 5000.0, "A planted foot stays put.");
  double balance_weight = PrivateGain("balance_weight", 897.0, "", 1.0, 5000.0, "The ground's force acts where it is planned.");
  double height_weight = PrivateGain("height_weight", 267.0, "", 0.1, 1000.0, "Height of the hips.");
  double swing_weight = PrivateGain("swing_weight", 8.58, "", 0.05, 200.0, "A swinging foot, along the ground.");
  double lift_weight = PrivateGain("lift_weight", 20.4, "", 0.1, 500.0, "A swinging foot, above the ground.");
  double foot_weight = PrivateGain("foot_weight", 0.165, "", 0.005, 20.0, "Heading and roll of a swinging foot.");
  double leg_weight = PrivateGain("leg_weight", 0.002, "", 0.0002, 0.2, "The legs' joints.");
  double push_off_weight = PrivateGain("push_off_weight", 0.315, "", 0.002, 5.0, "The knee of a leg whose heel is up.");
  double toe_knee_weight = PrivateGain("toe_knee_weight", 0.466, "", 0.002, 5.0, "The same before it hands over.");
  double strike_weight = PrivateGain("strike_weight", 0.907, "", 0.002, 5.0, "Pitch of a foot before it lands.");
  double hanging_weight = PrivateGain("hanging_weight", 0.00192, "", 0.001, 2.0, "Ankle of a foot that hangs.");
  double rocker_share = PrivateGain("rocker_share", 0.0534, "", 0.001, 1.0, "Descent of the sole after a heel strike, over a planted foot's angle.");
  double swing_knee_weight = PrivateGain("swing_knee_weight", 0.0112, "", 0.002, 5.0, "The knee early in its swing.");
  double reach_knee_weight = PrivateGain("reach_knee_weight", 0.002, "", 0.002, 5.0, "The knee later in it, when it has to bend for the foot to keep to its path.");

  // Urgency grows with a push and with a step's departure from the gait, and blends these in.
  double urgency_departure = PrivateGain("urgency_departure", 0.176, "m", 0.05, 0.6, "A step's departure from the gait at which urgency begins. It is full at twice that.");
  double urgency_time = PrivateGain("urgency_time", 1.31, "s", 0.2, 4.0, "Time in which it fades.");

  static constexpr auto kVariants = std::to_array<Variant>({
      {kBoost, "planned_acceleration", Variant::kTimes, 0.679},
      {kBoost, "pace_grip", Variant::kTimes, 0.697},
      {kBoost, "transfer_time", Variant::kTimes, 0.03},
      {kUrgent, "swing_knee_share", Variant::kTimes, 0.358},
      {kUrgent, "landing_knee", Variant::kTimes, 0.217},
      {kUrgent, "stance_knee", Variant::kTimes, 0.084},
      {kUrgent, "swing_time", Variant::kTimes, 0.619},
      {kUrgent, "transfer_time", Variant::kTimes, 0.0362},
      {kUrgent, "scuff_share", Variant::kTimes, 0.941},
      {kUrgent, "push_off_knee", Variant::kTimes, 0.79},
      {kUrgent, "swing_knee", Variant::kTimes, 1.58},
      {kUrgent, "heel_strike", Variant::kTimes, 0.103},
      {kUrgent, "toe_time", Variant::kTimes, 0.124},
      {kUrgent, "clearance", Variant::kTimes, 0.0368},
      {kUrgent, "rise_share", Variant::kTimes, 0.623},
      {kUrgent, "landing_sink", Variant::kTimes, 0.131},
      {kUrgent, "hips_up", Variant::kTimes, 11.5},
      {kUrgent, "hips_down", Variant::kTimes, 1.06},
      {kUrgent, "height_rate", Variant::kTimes, 9.34},
      {kUrgent, "swing_rate", Variant::kTimes, 30.7},
      {kUrgent, "foot_rate", Variant::kTimes, 23.9},
      {kUrgent, "stance_damping", Variant::kTimes, 17.1},
      {kUrgent, "stance_weight", Variant::kTimes, 152.0},
      {kUrgent, "height_weight", Variant::kTimes, 204.0},
      {kUrgent, "swing_weight", Variant::kTimes, 4.66},
      {kUrgent, "lift_weight", Variant::kTimes, 18.1},
      {kUrgent, "push_off_weight", Variant::kTimes, 0.0159},
      {kUrgent, "swing_knee_weight", Variant::kTimes, 0.355},
      {kUrgent, "reach_knee_weight", Variant::kTimes, 0.211},
      {kUrgent, "lift_rate", Variant::kTimes, 67.0},
      {kUrgent, "pressure_cost", Variant::kTimes, 12.2},
      {kUrgent, "miss_cost", Variant::kTimes, 19.0},
      {kUrgent, "timing_cost", Variant::kTimes, 0.0505},
      {kUrgent, "balance_weight", Variant::kTimes, 3380.0},
      {kUrgent, "swing_anchor", Variant::kTimes, 19.6},
      {kUrgent, "strike_weight", Variant::kTimes, 1.42},
      {kUrgent, "landing_horizon", Variant::kTimes, 0.35},
      {kUrgent, "landing_speed", Variant::kTimes, 0.921},
      {kUrgent, "lift_speed", Variant::kTimes, 0.588},
      {kUrgent, "toe_knee_weight", Variant::kTimes, 1.75},
      {kSideways, "landing_sink", Variant::kTimes, 0.19},
      {kSideways, "swing_time", Variant::kTimes, 0.42},
      {kSideways, "shortest_swing", Variant::kTimes, 0.18},
      {kSideways, "transfer_time", Variant::kTimes, 0.07},
      {kSideways, "stance_knee", Variant::kTimes, 0.5},
      {kSideways, "landing_knee", Variant::kTimes, 0.4},
      {kPlaced, "swing_time", Variant::kTimes, 0.511224},
      {kPlaced, "transfer_time", Variant::kTimes, 0.0561744},
      {kPlaced, "stance_knee", Variant::kTimes, 0.249672},
      {kPlaced, "landing_knee", Variant::kTimes, 0.3451},
      {kPlaced, "clearance", Variant::kTimes, 0.042273},
      {kPlaced, "swing_rate", Variant::kTimes, 25.615},
      {kPlaced, "swing_weight", Variant::kTimes, 10.0386},
      {kPlaced, "height_rate", Variant::kTimes, 22.6106},
      {kPlaced, "height_weight", Variant::kTimes, 400.5},
      {kPlaced, "hips_down", Variant::kTimes, 2.54031},
      {kPlaced, "hips_up", Variant::kTimes, 2.69133},
      {kPlaced, "highest_heel", Variant::kTimes, 1.54175},
      {kPlaced, "balance_weight", Variant::kTimes, 1094.34},
      {kPlaced, "arrival_lead", Variant::kTimes, 0.0486401},
      {kPlaced, "scuff_share", Variant::kTimes, 0.815},
      {kPlaced, "swing_anchor", Variant::kTimes, 3.6652},
      {kDodge, "height_rate", Variant::kTimes, 24.1},
      {kDodge, "height_weight", Variant::kTimes, 986.0},
      {kDodge, "hips_down", Variant::kTimes, 7.76},
      {kDodge, "hips_up", Variant::kTimes, 7.29},
      {kDodge, "balance_weight", Variant::kTimes, 3440.0},
      {kDodge, "step_trigger", Variant::kPlus, 0.0194},
      {kDodge, "ankle_response", Variant::kTimes, 0.491},
      {kDodge, "reach_rate", Variant::kTimes, 12.0},
      {kDodge, "cushion_speed", Variant::kTimes, 1.97},
      {kDodge, "shortest_swing", Variant::kTimes, 0.147},
      {kDodge, "swing_acceleration", Variant::kTimes, 62.3},
      {kDodge, "swing_time", Variant::kTimes, 0.502},
      {kDodge, "transfer_time", Variant::kTimes, 0.0479},
      {kDodge, "timing_cost", Variant::kTimes, 0.152},
      {kDodge, "miss_cost", Variant::kTimes, 6.4},
      {kDodge, "pressure_cost", Variant::kTimes, 9.04},
      {kDodge, "stance_knee", Variant::kTimes, 0.32},
      {kDodge, "landing_knee", Variant::kTimes, 0.192},
      {kDodge, "swing_rate", Variant::kTimes, 26.9},
      {kDodge, "swing_weight", Variant::kTimes, 1.34},
      {kDodge, "stance_weight", Variant::kTimes, 85.9},
      {kDodge, "lift_rate", Variant::kTimes, 67.5},
      {kDodge, "clearance", Variant::kTimes, 0.0301},
      {kDodge, "landing_horizon", Variant::kTimes, 0.262},
      {kDodge, "scuff_share", Variant::kTimes, 0.829},
      {kDodge, "lift_weight", Variant::kTimes, 4.02},
  });
  // clang-format on
};

}  // namespace thew::control
