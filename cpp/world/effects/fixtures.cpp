#include "world/effects/fixtures.h"

#include <algorithm>

namespace thew {
namespace {

constexpr double kBarelyInside = 1e-6;  ///< m.
constexpr double kWellOutside = 2e-3;   ///< m, so that what rests on the boundary does not flicker.

void Watch(const Present& present, int trigger, const LinkId& first, int links, double time,
           std::vector<Presence>& inside) {
  const Presence presence{present.scene.props[trigger].id, present.PartyOf(first).id};
  const auto found = std::ranges::find(inside, presence);
  const double limit = found == inside.end() ? kBarelyInside : kWellOutside;
  LinkId link = first;
  while (link.link < links && present.engines.Gap({.prop = trigger}, link, limit) >= limit)
    ++link.link;
  const bool within = link.link < links;
  if (within == (found != inside.end())) return;
  if (within) {
    inside.push_back(presence);
  } else {
    inside.erase(found);
    link = first;
  }
  present.events.push_back({.kind = within ? Event::Kind::kEnter : Event::Kind::kLeave,
                            .time = time,
                            .character = presence.visitor,
                            .link = link.link,
                            .vector = present.engines.Centre(link),
                            .parties = {Party{.id = presence.trigger}}});
}

}  // namespace

void BreakTies(const Present& present) {
  for (int i = 0; i < std::ssize(present.scene.joints); ++i) {
    TieState& tie = present.state.ties[i];
    if (tie.broken || tie.force <= present.scene.joints[i].tie.max_force) continue;
    tie.broken = true;
    present.events.push_back({.kind = Event::Kind::kBreak,
                              .time = present.state.time(),
                              .character = present.scene.joints[i].id,
                              .vector = present.engines.TieEnds(i)[0],
                              .figures = {tie.force}});
  }
}

void WatchTriggers(const Present& present, const Members& members, double time,
                   std::vector<Presence>& inside) {
  const Scene& scene = present.scene;
  for (const int trigger : members.props) {
    const Rigid& volume = *scene.props[trigger].rigid;
    if (volume.mobility != Rigid::Mobility::kTrigger) continue;
    const auto heeds = [&](std::string_view layer) {
      return std::ranges::find(volume.ignores, layer) == volume.ignores.end();
    };
    for (const int i : members.trees) {
      const int links = scene.characters[i].body->skeleton.link_count();
      if (heeds("characters")) Watch(present, trigger, {.tree = i}, links, time, inside);
    }
    for (const int i : members.props) {
      const Rigid& rigid = *scene.props[i].rigid;
      if (rigid.dof_count > 0 && heeds(rigid.layer))
        Watch(present, trigger, {.prop = i}, rigid.body_count(), time, inside);
    }
  }
}

}  // namespace thew
