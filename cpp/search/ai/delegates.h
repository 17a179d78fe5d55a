// Those who choose intents for a character: the AI, and assistance. They are given its percept and
// its intents, and give back only intents, so they can do nothing that a player could not.
#pragma once

#include <optional>

#include "base/noise.h"
#include "control/abilities/assist.h"
#include "control/abilities/face.h"
#include "control/abilities/guard.h"
#include "control/abilities/look.h"
#include "control/abilities/posture.h"
#include "control/abilities/strike.h"
#include "search/search_gains.h"
#include "sense/percept.h"

namespace thew::search {

struct AgentView {
  const sense::Percept& percept;
  const body::Body& body;
  const SearchGains& gains;  ///< Fitted to the body.
  const control::Intents& intents;
  const control::Intents& last;  ///< What was delegated before.
  const std::optional<control::Stroke>& stroke;
  double length;
  Noise noise;
};

struct Advice {
  control::Intents standing;  ///< These fill in what the character's own intents leave free.
  std::optional<control::Attack> attack;  ///< What its attack is to be from now on.
};

/// It keeps no state. Its changes of mind follow a stream of noise, its fatigue and what it sees.
Advice AdviseFighter(const AgentView& view, const control::Fight& fight);

Advice AdvisePlayer(const AgentView& view, const control::Assist& assist);

}  // namespace thew::search
