// The AI.
#include <algorithm>
#include <cmath>

#include "control/threat.h"
#include "search/ai/delegates.h"
#include "search/ai/tactics.h"

namespace thew::search {
namespace {

constexpr double kThrustReach = 0.3;  ///< m further than a cut.
constexpr double kAbandoned = 0.2;    ///< m out of range, at which a wind-up is given up.
constexpr double kForestall = 0.8;    ///< Of the time of a cut: what a thrust needs.
constexpr double kSquare = 0.8;       ///< Cosine of the bearing within which it attacks.
constexpr double kCrowded = 3.0;      ///< m within which a second opponent counts.

double Tiredness(const AgentView& view) {
  double tired = 0.0;
  for (const int side : {kLeft, kRight}) {
    const body::Arm& arm = view.body.arms[side];
    tired = std::max(tired, view.percept.muscles.fatigue
                                .segment(body::RaisingMuscle(arm.first_axis),
                                         body::RaisingMuscle(arm.axis_count))
                                .maxCoeff());
  }
  return tired;
}

/// From -1 to 1, to the left. It goes round so as to keep its opponent between it and any other.
double Circling(const AgentView& view, const Opponent& opponent) {
  double leftward = 0.0;
  for (const sense::Track& other : view.percept.vision.tracks()) {
    if (other.kind != sense::Track::Kind::kCharacter || other.id == opponent.track->id ||
        IsDown(view.percept, other))
      continue;
    const Vec2 way = (other.centre - view.percept.model.com()).head<2>();
    if (way.norm() < kCrowded * view.length)
      leftward -= 2.0 * Cross(opponent.way.normalized(), way.normalized());
  }
  const double whim =
      view.noise.Branch(1).Wander(0.5 * view.gains.fight_tempo * view.percept.vision.now());
  return std::clamp(leftward + (std::abs(whim) > 0.5 ? whim : 0.0), -1.0, 1.0);
}

}  // namespace

Advice AdviseFighter(const AgentView& view, const control::Fight& fight) {
  const sense::Percept& percept = view.percept;
  const SearchGains& gains = view.gains;
  Advice advice{.standing = control::Intents(control::Evade{}),
                .attack = control::AttackOf(view.intents)};
  control::Intents& standing = advice.standing;
  const std::optional<Opponent> opponent = FindOpponent(percept, view.body, fight.opponent);
  if (!opponent) {
    if (fight.opponent != control::kNoCharacter)
      standing.Set(control::Face{control::Target{.character = fight.opponent}});
    return advice;
  }
  const sense::Track& foe = *opponent->track;
  standing.Set(control::Face{opponent->Part(foe.link)});
  standing.Set(control::Look{opponent->Part(foe.head)});
  if (IsDown(percept, foe)) return {.standing = standing};

  const double beat = gains.fight_tempo * percept.vision.now();
  const double range = StrikingRange(percept, gains);
  const double tired = Tiredness(view) / gains.fight_rest;
  const double respite = Respite(percept, view.body, gains);
  const bool threatened = respite < control::Threats::kHorizon;
  // A thrust can forestall a stroke that is still far off.
  const bool forestalls =
      threatened && respite > gains.reading_time * kForestall / gains.stroke_pace;
  const double opening =
      threatened || opponent->weapon == nullptr
          ? 0.0
          : 1.0 - SmoothStep((opponent->weapon->turn * Vec3::UnitX()).z(), -0.3, 0.1);
  const double boldness = gains.fight_riposte * opening + view.noise.Branch(0).Wander(beat) +
                          gains.fight_boldness - 1.5 * Square(tired);
  const bool presses = range > 0.0 && boldness > 0.0;

  const auto throw_of_dice = [&](int stream) {
    return 0.5 + 0.5 * view.noise.Branch(stream).At(static_cast<std::int64_t>(beat));
  };
  // A thrust needs more room than a cut.
  const bool thrusts =
      opponent->way.norm() > range && (forestalls || throw_of_dice(2) < gains.fight_thrusts);
  const double reach = range + (thrusts ? kThrustReach * view.length : 0.0);
  const double expected =
      opponent->way.norm() - gains.fight_lead * std::max(opponent->closing, 0.0);
  const Vec2 bearing = Rotate(-percept.facing(), opponent->way.normalized());
  const std::optional<double> line = ThreatenedLine(percept, view.body, gains);
  const bool loosed = view.stroke && view.stroke->loosed;
  if (advice.attack) {
    const bool cuts = advice.attack->kind == control::Stroke::Kind::kSwing;
    if (!loosed && ((threatened && cuts) ||
                    expected > range + (kAbandoned + (cuts ? 0.0 : kThrustReach)) * view.length))
      advice.attack.reset();
    if (advice.attack) {
      standing
          .Clear<control::Evade>();  // A dodge would spoil the stroke, and the stroke the dodge.
      return advice;
    }
  } else if (range > 0.0 && tired < 1.0 && expected < reach && bearing.x() > kSquare &&
             (!threatened || (forestalls && thrusts))) {
    advice.attack = {
        .kind = thrusts ? control::Stroke::Kind::kThrust : control::Stroke::Kind::kSwing,
        .target = opponent->Part(
            Opening(*opponent, throw_of_dice(3) < (thrusts ? 0.2 : 0.6) ? foe.head : foe.link)),
        .side = OpenSide(percept, *opponent) * (0.4 + throw_of_dice(4)),
        .aimed = true};
    return advice;
  }
  if (line) standing.Set(control::Guard{*line});
  control::Move move =
      KeepDistance(percept, gains, *opponent,
                   presses ? 0.7 * range : SafeDistance(gains, *opponent, view.length));
  move.left = presses ? 0.0 : 0.3 * gains.fight_pace * Circling(view, *opponent);
  if (threatened) move = {.forward = -gains.fight_retreat};
  standing.Set(move);
  return advice;
}

}  // namespace thew::search
