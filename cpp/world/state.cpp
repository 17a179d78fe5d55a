#include "world/state.h"

#include <limits>
#include <string>

namespace thew {

void Push::Visit(Archive& archive) {
  archive.Integer("link", link, 0, std::numeric_limits<int>::max());
  archive.Field("force", force);
  archive.Field("point", point);
  archive.Field("start", start);
  archive.Field("duration", duration);
}

CharacterState::CharacterState(const Body& body)
    : motion(MotionAt(body, RestAngles(body))),
      muscles(body),
      feeling(body),
      strain(Matrix::Zero(body.skeleton.link_count(), 2)),
      direct_excitation(Vector::Zero(body.muscle_count())),
      memory(body),
      labels(body) {}

void CharacterState::Visit(Archive& archive) {
  archive.Group("motion", motion);
  archive.Group("muscles", muscles);
  archive.Group("feeling", feeling);
  archive.Field("strain", strain);
  archive.Group("intents", intents);
  archive.List("goals", goals, Objectives::kMostGoals);
  archive.List("pushes", pushes, kMostPushes);
  archive.Field("direct", direct);
  archive.Field("direct_excitation", direct_excitation);
  archive.Group("gains", gains);
  archive.Group("labels", labels);
  if (archive.WantsControllerMemory()) archive.Group("memory", memory);
}

void WorldState::Visit(Archive& archive, const Scene& scene) {
  constexpr std::int64_t kLastTick = 1'000'000'000'000'000;  // Exact as a double.
  archive.Integer("tick", tick, std::int64_t{0}, kLastTick);
  for (std::size_t i = 0; i < characters.size(); ++i) {
    archive.Group("characters/" + scene.characters[i].name, characters[i]);
  }
}

}  // namespace thew
