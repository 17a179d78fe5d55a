#include "control/abilities/face.h"

#include "control/ability.h"

namespace thew::control {
namespace {

struct FaceAbility {
  using Intents = std::tuple<Face>;

  static void Request(const Context& context, const Face& face, Requests& requests) {
    requests.face = Locate(context, face.target);
    requests.turns_to_seek = !requests.face;
  }
};

}  // namespace

Ability DescribeFace() { return AbilityOf<FaceAbility>(); }

}  // namespace thew::control
