#include "physics/engines.h"

#include <algorithm>
#include <tuple>

#include "physics/mjcf/prop_mjcf.h"

namespace thew::physics {

std::vector<bool> Engines::Arrange(const Model& model, std::span<const Members> groups) {
  CheckLayers(model);
  const auto serves = [&](const Engine& engine, const Members& members) {
    return engine.members() == members && std::ranges::all_of(members.trees, [&](int tree) {
             return model.trees[tree].plate_state == nullptr ||
                    engine.Fits(tree, *model.trees[tree].plate_state);
           });
  };
  std::vector<std::unique_ptr<Engine>> next(groups.size());
  std::vector<bool> fresh(groups.size());
  for (std::size_t i = 0; i < groups.size(); ++i) {
    fresh[i] =
        std::ranges::none_of(engines_, [&](const auto& old) { return serves(*old, groups[i]); });
    if (fresh[i]) next[i] = std::make_unique<Engine>(model, groups[i]);
  }

  of_tree_.resize(model.trees.size());
  of_prop_.resize(model.props.size());
  of_tie_.resize(model.ties.size());
  for (int i = 0; i < std::ssize(groups); ++i) {
    for (std::unique_ptr<Engine>& old : engines_) {
      if (!next[i] && old && old->members() == groups[i]) next[i] = std::move(old);
    }
    for (const int tree : groups[i].trees) of_tree_[tree] = i;
    for (const int prop : groups[i].props) of_prop_[prop] = i;
    for (const int tie : groups[i].ties) of_tie_[tie] = i;
  }
  engines_ = std::move(next);
  bounds_.resize(engines_.size());
  return fresh;
}

void Engines::Bound(int group) const {
  const Engine& engine = *engines_[group];
  engine.Bound();
  Box box;
  for (const int tree : engine.members().trees) box.extend(engine.BoxOf({.tree = tree}));
  for (const int prop : engine.members().props) box.extend(engine.BoxOf({.prop = prop}));
  bounds_[group] = {box.center(), 0.5 * box.sizes().norm()};
}

std::optional<RayHit> Engines::FirstBetween(const Vec3& from, const Vec3& to,
                                            const LinkId& eye) const {
  Line line{from, (to - from).normalized(), (to - from).norm(), eye};
  const int own = GroupOf(eye);
  engines_[own]->Bound();
  engines_[own]->Trace(line, true);
  for (int i = 0; i < count(); ++i) {
    if (i != own && !line.Misses(bounds_[i].centre, bounds_[i].radius))
      engines_[i]->Trace(line, false);
  }
  return line.first;
}

std::vector<RayHit> Engines::Raycast(const Vec3& origin, const Vec3& direction,
                                     double reach) const {
  std::vector<RayHit> hits;
  for (int i = 0; i < count(); ++i) engines_[i]->Raycast({origin, direction, reach}, i == 0, hits);
  std::ranges::sort(hits, {}, [](const RayHit& hit) {
    return std::tuple(hit.distance, hit.link.tree, hit.link.link, hit.link.prop, hit.plate);
  });
  return hits;
}

// The ground comes first, then the trees, then the props, however they are grouped.
std::vector<LinkId> Engines::OverlapSphere(const Vec3& centre, double radius) const {
  std::vector<LinkId> found;
  for (const std::unique_ptr<Engine>& engine : engines_)
    engine->OverlapSphere(centre, radius, found);
  std::ranges::sort(found, {}, [](const LinkId& id) {
    return std::tuple(id.prop, id.tree, id.shed_by, id.link);
  });
  return found;
}

}  // namespace thew::physics
