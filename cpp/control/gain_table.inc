// Every gain, declared once: THEW_GAIN(name, default, unit, lowest, highest, help).
// Values are for a body with the human's legs. `ScaledGains` fits them to another by their units.
// clang-format off

// Sensing and balance.
THEW_GAIN(feel_lag, 0.025, "s", 0.005, 0.5, "Lag of the estimate of outside forces.")
THEW_GAIN(lean_lag, 0.35, "s", 0.05, 2.0, "Lag, applied twice, with which the body leans into a steady outside force.")
THEW_GAIN(anticipation, 0.0588, "s", 0.0, 0.3, "How much longer a hard push is expected to last.")
THEW_GAIN(choice_anticipation, 0.101, "s", 0.0, 0.4, "The same, further ahead, for choosing the foot that steps.")
THEW_GAIN(spin_share, 1.0, "", 0.0, 1.0, "Share of the angular momentum that counts towards the capture point.")
THEW_GAIN(ankle_response, 1.8, "", 0.1, 6.0, "How far past the capture point the pressure goes, for each metre of its error.")
THEW_GAIN(hip_response, 2.22, "rad/m", 0.0, 8.0, "Trunk tilt towards a fall, for each metre of pressure that the feet cannot give.")
THEW_GAIN(sole_margin, 0.012, "m", 0.002, 0.03, "Rim of the sole on which no pressure is planned.")
THEW_GAIN(stand_back, 0.024, "m", -0.03, 0.06, "How far behind the middle of the soles the weight rests.")
THEW_GAIN(step_trigger, 0.012, "m", -0.02, 0.1, "How far outside the support the capture point forces a step.")
THEW_GAIN(friction_share, 0.7, "", 0.3, 1.0, "Share of the friction that is planned on, along each axis of the sole.")

// Pace.
THEW_GAIN(pace_acceleration, 1.7, "m/s²", 0.2, 5.0, "Fastest change of the planned velocity.")
THEW_GAIN(pace_trim, 0.5, "1/s", 0.0, 2.0, "Rate at which a lasting error in speed is corrected.")
THEW_GAIN(top_speed, 1.7, "m/s", 0.2, 4.0, "Fastest walk that is attempted forward. Backward and sideways are slower.")
THEW_GAIN(top_turn, 1.6, "1/s", 0.2, 4.0, "Fastest turn that is attempted, in radians.")

// Step timing.
THEW_GAIN(swing_time, 0.43, "s", 0.2, 0.7, "Time in the air of a step on the spot.")
THEW_GAIN(swing_shortening, 0.045, "s²/m", 0.0, 0.12, "How much shorter that gets with speed.")
THEW_GAIN(shortest_swing, 0.264, "s", 0.1, 0.4, "Least time in the air.")
THEW_GAIN(transfer_time, 0.11, "s", 0.03, 0.3, "Time on both feet between steps.")
THEW_GAIN(transfer_horizon, 0.101, "s", 0.04, 0.5, "Time in which a transfer corrects the capture point.")
THEW_GAIN(transfer_hurry, 2.08, "", 0.0, 8.0, "Extra speed of a transfer when the old foot is of no use.")
THEW_GAIN(transfer_slack, 0.0497, "m", 0.005, 0.3, "How far the capture point may lag before a transfer waits for it.")
THEW_GAIN(longest_wait, 0.4, "s", 0.0, 1.0, "Longest that a transfer waits.")
THEW_GAIN(scuff_share, 0.88, "", 0.4, 0.95, "Share of a swing before which touching the ground is only a scuff.")

// Step placement.
THEW_GAIN(step_width, 0.18, "m", 0.08, 0.35, "Preferred distance between the feet.")
THEW_GAIN(foot_gap, 0.0321, "m", 0.0, 0.12, "Least gap between the soles.")
THEW_GAIN(reach_forward, 1.1, "m", 0.3, 1.4, "Longest step forward.")
THEW_GAIN(reach_backward, 0.74, "m", 0.3, 1.4, "Longest step backward.")
THEW_GAIN(reach_sideways, 1.2, "m", 0.3, 1.4, "Widest step.")
THEW_GAIN(swing_acceleration, 36.8, "m/s²", 5.0, 90.0, "Acceleration that a swinging foot is counted on for.")
THEW_GAIN(foot_roll, 0.0707, "s", 0.0, 0.1, "Travel of the pressure from heel to toe, for each m/s of speed.")
THEW_GAIN(pressure_cost, 0.925, "", 0.05, 100.0, "Cost of moving the pressure, against that of moving the step.")
THEW_GAIN(miss_cost, 129.0, "", 1.0, 2000.0, "Cost of landing with the capture point out of place.")
THEW_GAIN(timing_cost, 2.04, "m²/s²", 0.05, 100.0, "Cost of changing the time of a step.")
THEW_GAIN(switch_ratio, 0.5, "", 0.0, 1.0, "The other foot steps instead if its cost is below this share.")

// Legs.
THEW_GAIN(stance_knee, 0.203, "rad", 0.08, 0.8, "Bend of the standing knee during a step.")
THEW_GAIN(landing_knee, 0.366, "rad", 0.08, 0.9, "Bend planned for the knee that lands.")
THEW_GAIN(push_off_knee, 1.12, "rad", 0.1, 1.4, "Bend of the knee whose heel is up, as it hands over.")
THEW_GAIN(swing_knee, 1.08, "rad", 0.2, 1.8, "Bend of the knee early in its swing.")
THEW_GAIN(straightest_knee, 0.07, "rad", 0.02, 0.2, "Least bend: a straight leg cannot lift its foot.")
THEW_GAIN(heel_strike, 0.0819, "s/m", 0.0, 0.3, "Toe-up angle at landing, in radians for each m/s of speed.")
THEW_GAIN(toe_time, 0.105, "s", 0.0, 0.25, "How long before a long step lands the standing heel rises.")
THEW_GAIN(heel_rise, 1.07, "m/s²", -3.0, 6.0, "It rises sooner in a fall, once staying down would drop the hips this much faster.")
THEW_GAIN(heel_rise_lead, 0.165, "m", 0.0, 0.6, "How far past the toe the capture point must be for that.")
THEW_GAIN(clearance, 0.0512, "m", 0.02, 0.2, "Height of the sole at the top of its swing.")
THEW_GAIN(rise_share, 0.383, "", 0.15, 0.7, "Share of the swing in which the foot rises.")
THEW_GAIN(landing_speed, 0.15, "m/s", 0.02, 1.0, "Downward speed of the foot as it lands.")
THEW_GAIN(landing_horizon, 0.145, "s", 0.05, 0.5, "Shortest time in which the hips come down for a landing.")
THEW_GAIN(landing_sink, 0.214, "", 0.0, 0.5, "Downward speed of the hips at landing, over the travel speed.")
THEW_GAIN(hips_up, 4.68, "m/s²", 0.5, 20.0, "Largest upward acceleration of the hips.")
THEW_GAIN(hips_down, 2.98, "m/s²", 0.5, 9.0, "Largest downward acceleration of the hips.")
THEW_GAIN(swing_anchor, 4.12, "1/s", 0.0, 30.0, "Rate at which a swing's path gives way to where the foot is.")
THEW_GAIN(avoid_rate, 11.6, "1/s", 1.0, 40.0, "Stiffness with which a swinging foot keeps clear of the other.")

// Natural frequencies of the objectives.
THEW_GAIN(height_rate, 6.86, "1/s", 2.0, 30.0, "Height of the hips.")
THEW_GAIN(swing_rate, 15.6, "1/s", 5.0, 70.0, "Place of a swinging foot.")
THEW_GAIN(foot_rate, 27.2, "1/s", 4.0, 50.0, "Angle of a foot.")
THEW_GAIN(stance_damping, 24.0, "1/s", 2.0, 80.0, "Rate at which a planted foot is brought to rest.")
THEW_GAIN(trunk_rate, 5.93, "1/s", 3.0, 30.0, "Angle of the pelvis and the chest.")
THEW_GAIN(gaze_rate, 14.0, "1/s", 3.0, 40.0, "Angle of the head.")
THEW_GAIN(reach_rate, 16.0, "1/s", 2.0, 40.0, "Place of a reaching hand.")
THEW_GAIN(joint_rate, 11.4, "1/s", 2.0, 40.0, "Pull of each joint towards its preferred angle.")
THEW_GAIN(limit_rate, 42.3, "1/s", 5.0, 60.0, "Braking before the end of a joint's range.")
THEW_GAIN(posture_rate, 5.0, "1/s", 0.5, 20.0, "Rate at which a new posture is taken up.")
THEW_GAIN(damping_ratio, 0.961, "", 0.3, 2.0, "Damping of the trunk and the head. Below 1 they overshoot.")

// Weights in the whole-body solve.
THEW_GAIN(stance_weight, 220.0, "", 1.0, 5000.0, "A planted foot stays put.")
THEW_GAIN(balance_weight, 897.0, "", 1.0, 5000.0, "The ground's force acts where it is planned.")
THEW_GAIN(height_weight, 40.1, "", 0.1, 1000.0, "Height of the hips.")
THEW_GAIN(swing_weight, 2.05, "", 0.05, 200.0, "A swinging foot, along the ground.")
THEW_GAIN(lift_weight, 67.6, "", 0.1, 500.0, "A swinging foot, above the ground.")
THEW_GAIN(foot_weight, 0.259, "", 0.005, 20.0, "Angle of a swinging foot.")
THEW_GAIN(pelvis_weight, 3.21, "", 0.02, 100.0, "Tilt of the pelvis.")
THEW_GAIN(chest_weight, 14.3, "", 0.05, 200.0, "Tilt of the chest.")
THEW_GAIN(yaw_weight, 0.216, "", 0.005, 20.0, "Heading of the pelvis and the chest.")
THEW_GAIN(gaze_weight, 0.15, "", 0.001, 10.0, "Angle of the head.")
THEW_GAIN(reach_weight, 3.0, "", 0.01, 50.0, "Place of a reaching hand.")
THEW_GAIN(spine_weight, 0.0968, "", 0.005, 10.0, "The spine's joints.")
THEW_GAIN(arm_weight, 0.295, "", 0.002, 5.0, "The joints of the arms and neck.")
THEW_GAIN(leg_weight, 0.002, "", 0.0002, 0.2, "The legs' joints.")
THEW_GAIN(push_off_weight, 0.0379, "", 0.002, 5.0, "The knee of a leg whose heel is up.")
THEW_GAIN(swing_knee_weight, 0.0854, "", 0.002, 5.0, "The knee early in its swing.")
THEW_GAIN(moment_weight, 17.1, "", 0.5, 1000.0, "Pressure stays near the middle of each sole.")

// Muscles.
THEW_GAIN(arm_swing, 0.35, "", 0.0, 1.0, "Swing of each arm, over the angle between the thighs.")
THEW_GAIN(torque_lookahead, 1.16, "", 0.5, 6.0, "Ticks of muscle response that the solve counts on.")
THEW_GAIN(co_contraction, 0.0, "", 0.0, 0.5, "Activation of the weaker muscle of each pair that only opposes the other.")
// clang-format on
