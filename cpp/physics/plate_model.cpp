#include "physics/plate_model.h"

namespace thew::physics {
namespace {

// The middles of a triangle's sides have its mass, its centre and its inertia.
Mass Weigh(const Plate& plate) {
  Mass sum;
  for (const Facet& facet : plate.facets) {
    const Vec3 inward = -0.5 * plate.thickness * facet.Area().normalized();
    for (const int first : {1, 2}) {
      const std::array corners{facet.corners[0], facet.corners[first], facet.corners[first + 1]};
      const double area = 0.5 * (corners[1] - corners[0]).cross(corners[2] - corners[0]).norm();
      const double mass = area * plate.thickness * plate.material.density / 3.0;
      for (int side = 0; side < 3; ++side) {
        sum += {mass, 0.5 * (corners[side] + corners[(side + 1) % 3]) + inward,
                mass * Square(plate.thickness) / 12.0 * Mat3::Identity()};
      }
    }
  }
  return sum;
}

}  // namespace

void PlateModel::Index() {
  facet_count = rivet_count = 0;
  for (Plate& plate : plates) {
    plate.first_facet = facet_count;
    plate.first_rivet = rivet_count;
    facet_count += static_cast<int>(plate.facets.size());
    rivet_count += static_cast<int>(plate.rivets.size());
    plate.moves = !plate.rivets.empty() || (plate.parent >= 0 && plates[plate.parent].moves);
    plate.mass = Weigh(plate);
  }
}

// NOLINTNEXTLINE(misc-no-recursion): a plate's parent comes before it.
PlateModel::Placing PlateModel::Place(int plate, const Motion& rivets) const {
  const Plate& own = plates[plate];
  if (!own.moves) return {};
  Placing placing = own.parent >= 0 ? Place(own.parent, rivets) : Placing{};
  Frame& frame = placing.frame;
  for (int k = 0; k < std::ssize(own.rivets); ++k) {
    const Rivet& rivet = own.rivets[k];
    const double position = rivets.position[own.first_rivet + k];
    const double speed = rivets.velocity[own.first_rivet + k];
    const Vec3 axis = frame.rotation * rivet.axis;
    if (rivet.slides) {
      frame.origin += position * axis;
      placing.twist.tail<3>() += speed * axis;
      continue;
    }
    const Vec3 pivot = frame * rivet.pivot;
    frame.rotation *= Turn(position, rivet.axis).toRotationMatrix();
    frame.origin = pivot - frame.rotation * rivet.pivot;
    placing.twist += speed * Spatial(axis, pivot.cross(axis));
  }
  return placing;
}

void PlateModel::Follow(const Vector& angles, Motion& rivets) const {
  Eigen::Index index = 0;
  for (const Plate& plate : plates) {
    for (const Rivet& rivet : plate.rivets)
      rivets.position[index++] = rivet.follows >= 0 ? rivet.ratio * angles[rivet.follows] : 0.0;
  }
}

std::vector<Mass> PlateModel::Burdens(const PlateState& plate_state, bool all) const {
  std::vector<Mass> burdens = mail;
  for (int i = 0; i < plate_count(); ++i) {
    if ((all || !plates[i].moves) && plate_state.FindLoose(i) == nullptr)
      burdens[plates[i].link] += plates[i].mass;
  }
  return burdens;
}

PlateState::PlateState(const PlateModel& plating) : dents(Vector::Zero(plating.facet_count)) {
  rivets.position = rivets.velocity = rivets.warm_start = Vector::Zero(plating.rivet_count);
}

bool PlateState::HasShapeOf(const PlateState& other) const {
  return dents == other.dents &&
         std::ranges::equal(loose, other.loose, {}, &LoosePlate::plate, &LoosePlate::plate);
}

}  // namespace thew::physics
