#include "planning/athlete/gait.h"

#include "base/names.h"

namespace thew::planning::athlete {

Gait Gait::In(const Tensors& tensors) {
  Require(tensors.TextOf("format") == "thew-gait", "not a Thew gait");
  Require(tensors.TextOf("version") == "1", "gait version ", Quoted(tensors.TextOf("version")),
          " needs a newer Thew; this one reads version 1");
  CheckSeal(tensors, {"format", "version", "policy.", "critic."});
  return {NetworkIn(tensors, "policy", kObservations), NetworkIn(tensors, "critic", kObservations)};
}

Tensors Gait::ToTensors() const {
  Tensors tensors{.texts = {{"format", "thew-gait"}, {"version", "1"}}};
  PutNetwork("policy", policy, tensors);
  PutNetwork("critic", critic, tensors);
  Seal(tensors);
  return tensors;
}

const Gait& ShippedGait() {
  static const Gait gait = Gait::In(Unpacked(ShippedFile("athlete.gait")));
  return gait;
}

}  // namespace thew::planning::athlete
