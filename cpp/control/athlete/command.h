// From the arbitrated requests to a command that the athlete has practised.
#pragma once

#include "control/athlete/steering.h"

namespace thew::control {

/// All but the jump, and the arms that are lent.
/// @param heading The way that the body means to point, rad.
planning::athlete::Command<float> CommandOf(const Context& context, const Gains& unfitted,
                                            const Plan& plan, const Requests& requests,
                                            double heading, Steering& steering);

}  // namespace thew::control
