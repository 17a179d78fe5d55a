#include "equipment/armour/trimming.h"

#include <algorithm>

#include "equipment/armour/dummy.h"

namespace thew::equipment {
namespace {

constexpr double kPared = 0.003;      ///< m at a time.
constexpr double kSteepestCut = 2.5;  ///< The slope of a cut edge, across the lines.
constexpr double kNarrowest = 0.003;  ///< m. A facet that is narrower is scrap.

/// What is left of a blank. A place on a line is the number of its point, and a share of the next.
class Cutting {
 public:
  explicit Cutting(const Blank& blank)
      : blank_(&blank),
        rows_(static_cast<int>(blank.lines[0].size()) - 1),
        ends_(blank.lines.size(), {0.0, static_cast<double>(rows_)}) {}

  /// By line and then by row. One that is cut away has no area.
  [[nodiscard]] std::vector<physics::Facet> Facets() const {
    std::vector<physics::Facet> facets;
    for (int line = 0; line + 1 < std::ssize(ends_); ++line) {
      for (int row = 0; row < rows_; ++row) {
        physics::Facet facet{
            {End(line, row, 0), End(line + 1, row, 0), End(line + 1, row, 1), End(line, row, 1)}};
        const double length = std::max((facet.corners[2] - facet.corners[0]).norm(),
                                       (facet.corners[3] - facet.corners[1]).norm());
        if (facet.Area().norm() <= 0.5 * kNarrowest * length) facet.corners.fill(Vec3::Zero());
        facets.push_back(facet);
      }
    }
    return facets;
  }

  /// Takes a little off a facet near a point, from the end of the plate that is nearer to `joint`.
  /// @returns whether it could.
  bool Pare(int facet, const Vec3& point, const Vec3& joint) {
    const auto [from_start, from_end] = blank_->cuttable;
    if (!from_start && !from_end) return false;
    const int row = facet % rows_;
    const auto distance = [&](int line) {
      return GapBetween({At(line, row), At(line, row + 1.0)}, {point, point});
    };
    int near = facet / rows_;
    int far = near + 1;
    if (distance(far) < distance(near)) std::swap(near, far);
    const bool start_is_nearer =
        (blank_->lines[near].front() - joint).norm() < (blank_->lines[near].back() - joint).norm();
    const int end = from_start && (start_is_nearer || !from_end) ? 0 : 1;
    const double inward = end == 0 ? 1.0 : -1.0;

    const auto length = [&](int line) { return (At(line, row + 1.0) - At(line, row)).norm(); };
    const auto is_spent = [&](int line) { return End(line, row, 0) == End(line, row, 1); };
    const double lead = inward * (ends_[near][end] - ends_[far][end]) * length(near);
    const double width = (At(near, row + 0.5) - At(far, row + 0.5)).norm();
    const int line = is_spent(near) || (lead > kSteepestCut * width && !is_spent(far)) ? far : near;
    if (is_spent(line)) return false;
    const double next = ends_[line][end] + inward * kPared / std::max(length(line), kPared);
    ends_[line][end] = std::clamp(next, ends_[line][0], ends_[line][1]);
    return true;
  }

 private:
  [[nodiscard]] Vec3 At(int line, double place) const {
    const std::vector<Vec3>& points = blank_->lines[line];
    const int row = std::min(static_cast<int>(place), rows_ - 1);
    return points[row] + (place - row) * (points[row + 1] - points[row]);
  }
  [[nodiscard]] Vec3 End(int line, int row, int end) const {
    return At(line, std::clamp<double>(ends_[line][end], row, row + 1));
  }

  const Blank* blank_;
  int rows_;
  std::vector<std::array<double, 2>> ends_;
};

/// The joint of a link through which another hangs from it, in its frame.
Vec3 JointTowards(const physics::Skeleton& skeleton, int link, int other) {
  for (; other > link; other = skeleton.links[other].parent) {
    if (skeleton.links[other].parent == link) return skeleton.links[other].offset;
  }
  return Vec3::Zero();
}

}  // namespace

std::vector<std::vector<physics::Facet>> Trim(const body::Body& body, std::span<const Blank> blanks,
                                              const Matrix& poses, double margin) {
  Require(poses.cols() == body.skeleton.axis_count() && poses.allFinite(),
          "a pose needs an angle for each joint");
  physics::PlateModel plating;
  std::vector<Cutting> cuttings;
  for (const Blank& blank : blanks) {
    const auto is_whole = [&](const std::vector<Vec3>& line) {
      return line.size() > 1 && line.size() == blank.lines[0].size();
    };
    Require(blank.lines.size() > 1 && std::ranges::all_of(blank.lines, is_whole), "plate \"",
            blank.plate.name, "\" needs a grid of points");
    plating.plates.push_back(blank.plate);
    plating.plates.back().facets = cuttings.emplace_back(blank).Facets();
  }
  plating.Index();
  Dummy dummy(body, plating);
  const int links = dummy.link_count();

  const auto pare = [&](int part, int other, int facet, const Vec3& point) {
    const int link = dummy.LinkOf(part);
    const Vec3 joint = link == dummy.LinkOf(other)
                           ? point
                           : JointTowards(body.skeleton, link, dummy.LinkOf(other));
    if (part < links || !cuttings[part - links].Pare(facet, point, joint)) return false;
    dummy.Reshape(part - links, cuttings[part - links].Facets());
    return true;
  };
  // A motion poses both arms alike. Where they would cross, each is cut as if it were alone.
  const auto is_of_both_arms = [&](const physics::PartPair& pair) {
    return std::ranges::all_of(body.arms, [&](const body::Arm& arm) {
      return std::ranges::any_of(pair, [&](int part) {
        return dummy.LinkOf(part) >= arm.upper_arm && dummy.LinkOf(part) <= arm.hand;
      });
    });
  };
  // Plates only shrink, so a pair that is clear stays so until it moves.
  std::vector<std::optional<Frame>> cleared(dummy.pairs().size());
  for (const auto& pose : poses.rowwise()) {
    dummy.Pose(pose);
    const auto is_crushed = [&](const physics::PartPair& pair) {
      return pair[1] < links && !is_of_both_arms(pair) && dummy.Nearest(pair, 0.0);
    };
    if (std::ranges::any_of(dummy.pairs(), is_crushed)) continue;
    for (std::size_t i = 0; i < cleared.size(); ++i) {
      const physics::PartPair& pair = dummy.pairs()[i];
      std::optional<Frame>& before = cleared[i];
      if (pair[1] < links || is_of_both_arms(pair) ||
          (before && dummy.Travel(pair, *before) < 1e-9))
        continue;
      const Frame frame = before.emplace(dummy.Relative(pair));
      while (const std::optional<Dummy::Touch> touch = dummy.Nearest(pair, margin)) {
        const bool first = pare(pair[0], pair[1], touch->hulls[0], touch->point);
        if (!pare(pair[1], pair[0], touch->hulls[1], frame.Local(touch->point)) && !first) break;
      }
    }
  }

  std::vector<std::vector<physics::Facet>> results;
  for (const Cutting& cutting : cuttings) {
    std::erase_if(results.emplace_back(cutting.Facets()),
                  [](const physics::Facet& facet) { return facet.Area().isZero(0.0); });
  }
  return results;
}

}  // namespace thew::equipment
