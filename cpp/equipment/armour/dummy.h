// A dressed body that is posed and measured, and never simulated.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "body/body.h"
#include "body/dynamics.h"
#include "equipment/armour/hull.h"

namespace thew::equipment {

/// Its parts are numbered as in `PartPair`. A hanging panel of mail is in nothing's way.
class Dummy {
 public:
  /// Both must outlive it. It starts in the neutral pose.
  Dummy(const body::Body& body, const physics::PlateModel& plating);

  /// With each rivet where it follows its joint.
  void Pose(const Vector& angles);
  void Pose(const physics::Motion& motion, const physics::Motion& rivets);
  /// @param dents For each of those facets, or none. A facet with no area is left out.
  void Reshape(int plate, std::span<const physics::Facet> facets,
               std::span<const double> dents = {});

  [[nodiscard]] int link_count() const { return body_->skeleton.link_count(); }
  [[nodiscard]] int part_count() const { return static_cast<int>(parts_.size()); }
  [[nodiscard]] int LinkOf(int part) const {
    return part < link_count() ? part : plating_->plates[part - link_count()].link;
  }
  /// The second's frame in the first's.
  [[nodiscard]] Frame Relative(const physics::PartPair& pair) const;
  /// The most that any point of the second has moved on the first, since it had that frame.
  [[nodiscard]] double Travel(const physics::PartPair& pair, const Frame& before) const;
  /// Those that could ever collide. The first of each is the lesser.
  [[nodiscard]] const std::vector<physics::PartPair>& pairs() const { return pairs_; }

  struct Touch {
    double gap = 0.0;
    std::array<int, 2> hulls{};
    Vec3 point = Vec3::Zero();  ///< In the first's frame.
  };
  /// Where two parts are nearest, if that is under `most`.
  [[nodiscard]] std::optional<Touch> Nearest(const physics::PartPair& pair, double most) const;
  /// From a point in its frame to a part, or `most`.
  [[nodiscard]] double GapTo(int part, const Vec3& point, double most) const;
  [[nodiscard]] const Frame& FrameOf(int part) const { return parts_[part].frame; }

  struct Block {
    int pose = 0;
    physics::PartPair pair{};
  };
  /// The first of these poses, which are rows, in which two parts touch. Flesh that already touches
  /// in the first is let be. @param plates Whether they count.
  std::optional<Block> FirstBlock(const Matrix& poses, bool plates);

 private:
  struct Part {
    std::vector<Hull> hulls;
    Vec3 centre = Vec3::Zero();
    double radius = 0.0;
    Frame frame;

    void Bound();
  };

  const body::Body* body_;
  const physics::PlateModel* plating_;
  body::Dynamics model_;
  physics::Motion rivets_;
  std::vector<Part> parts_;
  std::vector<physics::PartPair> pairs_;
};

/// At rest, but with the arms and the legs a little out. Armour is put on in this pose.
Vector NeutralAngles(const body::Body& body);

/// Sets a shoulder's three angles, so that the arm hangs this far out to the side, rad.
void SpreadArm(const body::Body& body, int side, double spread, Vector& angles);

}  // namespace thew::equipment
