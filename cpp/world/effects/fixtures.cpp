#include "world/effects/fixtures.h"

#include <algorithm>

namespace thew::world {
namespace {

constexpr double kBarelyInside = 1e-6;  ///< m.
constexpr double kWellOutside = 2e-3;   ///< m, so that what rests on the boundary does not flicker.

void Watch(const TickContext& context, int trigger, const physics::LinkId& first, int links,
           double time, std::vector<TriggerOverlap>& inside) {
  const TriggerOverlap presence{context.scene.props[trigger].id, context.PartyOf(first).id};
  const auto found = std::ranges::find(inside, presence);
  const double limit = found == inside.end() ? kBarelyInside : kWellOutside;
  physics::LinkId link = first;
  while (link.link < links && context.engines.Gap({.prop = trigger}, link, limit) >= limit)
    ++link.link;
  const bool within = link.link < links;
  if (within == (found != inside.end())) return;
  if (within) {
    inside.push_back(presence);
  } else {
    inside.erase(found);
    link = first;
  }
  context.events.push_back({.kind = within ? Event::Kind::kEnter : Event::Kind::kLeave,
                            .time = time,
                            .character = presence.visitor,
                            .link = link.link,
                            .vector = context.engines.Centre(link),
                            .parties = {Party{.id = presence.trigger}}});
}

}  // namespace

void BreakTies(const TickContext& context) {
  for (int i = 0; i < std::ssize(context.scene.joints); ++i) {
    TieState& tie = context.state.ties[i];
    if (tie.broken || tie.force <= context.scene.joints[i].tie.max_force) continue;
    tie.broken = true;
    context.events.push_back({.kind = Event::Kind::kBreak,
                              .time = context.state.time(),
                              .character = context.scene.joints[i].id,
                              .vector = context.engines.TieEnds(i)[0],
                              .figures = {tie.force}});
  }
}

void WatchTriggers(const TickContext& context, const physics::Members& members, double time,
                   std::vector<TriggerOverlap>& inside) {
  const Scene& scene = context.scene;
  for (const int trigger : members.props) {
    const physics::Rigid& volume = *scene.props[trigger].rigid;
    if (volume.mobility != physics::Rigid::Mobility::kTrigger) continue;
    const auto heeds = [&](std::string_view layer) {
      return std::ranges::find(volume.ignores, layer) == volume.ignores.end();
    };
    for (const int i : members.trees) {
      const int links = scene.characters[i].body->skeleton.link_count();
      if (heeds("characters")) Watch(context, trigger, {.tree = i}, links, time, inside);
    }
    for (const int i : members.props) {
      const physics::Rigid& rigid = *scene.props[i].rigid;
      if (rigid.dof_count > 0 && heeds(rigid.layer))
        Watch(context, trigger, {.prop = i}, rigid.body_count(), time, inside);
    }
  }
}

}  // namespace thew::world
