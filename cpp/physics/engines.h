// A model as one engine for each group of things that can touch. Questions go to the right one.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "physics/engine.h"

namespace thew::physics {

class Engines {
 public:
  /// Compiles those groups that it does not have already, with the same wear. They need a `Load`.
  /// @param groups Each of the model's trees, props and ties is in one.
  /// @returns for each whether it is new. @throws SimulationError, and then nothing has changed.
  std::vector<bool> Arrange(const Model& model, std::span<const Members> groups);

  [[nodiscard]] int count() const { return static_cast<int>(engines_.size()); }
  [[nodiscard]] Engine& operator[](int group) { return *engines_[group]; }
  [[nodiscard]] const Engine& operator[](int group) const { return *engines_[group]; }
  /// The ground counts as the first's.
  [[nodiscard]] int GroupOf(const LinkId& id) const {
    if (id.is_ground()) return id.shed_by >= 0 ? of_tree_[id.shed_by] : 0;
    return id.prop >= 0 ? of_prop_[id.prop] : of_tree_[id.tree];
  }
  [[nodiscard]] const Engine& Of(const LinkId& id) const { return *engines_[GroupOf(id)]; }

  // As `Engine`'s.
  [[nodiscard]] Frame FrameOf(LinkId id) const { return Of(id).FrameOf(id); }
  [[nodiscard]] Vec3 Centre(LinkId id) const { return Of(id).Centre(id); }
  [[nodiscard]] Vec3 Velocity(LinkId id, const Vec3& point) const {
    return Of(id).Velocity(id, point);
  }
  [[nodiscard]] Vec3 Spin(LinkId id) const { return Of(id).Spin(id); }
  [[nodiscard]] Vec3 CentreOfMass(int tree) const { return Of({.tree = tree}).CentreOfMass(tree); }
  [[nodiscard]] std::array<Vec3, 2> TieEnds(int index) const {
    return engines_[of_tie_[index]]->TieEnds(index);
  }
  /// @pre `most` is less than what parts any two groups.
  [[nodiscard]] double Gap(const LinkId& first, const LinkId& second, double most) const {
    return GroupOf(first) == GroupOf(second) ? Of(first).Gap(first, second, most) : most;
  }

  /// Finds where a group's members are now. Different groups can be bound at once.
  void Bound(int group) const;
  /// The first solid thing on the way from an eye to a point, the eye's own link apart.
  /// Many threads can ask at once. @pre Every group is `Bound`, if there are several.
  [[nodiscard]] std::optional<RayHit> FirstBetween(const Vec3& from, const Vec3& to,
                                                   const LinkId& eye) const;
  /// Every solid shape on a ray, nearest first. @pre `direction` has unit length.
  [[nodiscard]] std::vector<RayHit> Raycast(const Vec3& origin, const Vec3& direction,
                                            double reach) const;
  [[nodiscard]] std::vector<LinkId> OverlapSphere(const Vec3& centre, double radius) const;

 private:
  struct Ball {
    Vec3 centre = Vec3::Zero();
    double radius = 0.0;
  };

  std::vector<std::unique_ptr<Engine>> engines_;
  mutable std::vector<Ball> bounds_;  ///< Of each one's members.
  std::vector<int> of_tree_;
  std::vector<int> of_prop_;
  std::vector<int> of_tie_;
};

}  // namespace thew::physics
