#include "equipment/armour/protection.h"

#include <array>
#include <cmath>
#include <set>

namespace thew::equipment {
namespace {

// A point pierces a millimetre of mild steel with this many joules, which go with this power of
// the thickness. It is a fit to Williams's figures.
constexpr double kPiercing = 55.0;
constexpr double kPiercingPower = 1.67;
constexpr double kEdgeOverPoint = 2.5;
constexpr std::array kMailBears{100.0, 170.0};  ///< J from a point and from an edge, over padding.

constexpr double kYieldStress = 300e6;  ///< Pa, of mild steel.
constexpr double kSpringBack = 5.0;   ///< J that leave no mark, for each mm² of thickness squared.
constexpr double kToughness = 100.0;  ///< Likewise the J of denting that crack it through.
constexpr double kBucklingDent = 0.02;  ///< m.

// By the kind of blow: the share of its energy that works the plate, and that reaches the flesh as
// a blunt one. A blade bends, and spreads its blow along its edge.
constexpr std::array kWorksPlate{0.6, 0.3, 0.6};
constexpr std::array kPassesPlate{0.3, 0.15, 0.6};
constexpr std::array kPassesMail{0.5, 0.35, 0.9};

/// The force under which a shallow shell yields about a point.
double CollapseLoad(const body::FittedArmour& armour, int plate) {
  return 1.5 * kPi * kYieldStress * armour.spec.quality *
         Square(armour.plating.plates[plate].thickness);
}

}  // namespace

ArmourState::ArmourState(const physics::PlateModel& plating)
    : plate_state(plating),
      condition(Matrix::Zero(plating.plate_count(), kBuckled + 1)),
      loads(Matrix::Zero(plating.plate_count(), kPull + 1)) {
  for (int i = 0; i < plating.plate_count(); ++i) condition(i, kStraps) = plating.plates[i].straps;
}

void ArmourState::Visit(Archive& archive) {
  archive.Group("rivets", plate_state.rivets);
  archive.Field("dents", plate_state.dents);
  archive.List("loose", plate_state.loose, static_cast<int>(condition.rows()));
  archive.Field("condition", condition);
  archive.Field("loads", loads);
}

void ArmourState::Check(const physics::PlateModel& plating) const {
  Require(plate_state.dents.size() == plating.facet_count &&
              condition.rows() == plating.plate_count() && condition.cols() == kBuckled + 1,
          "the armour's condition is of another suit");
  Require((plate_state.dents.array() >= 0.0 && plate_state.dents.array() <= kDeepestDent).all(),
          "a dent must be from 0 to ", kDeepestDent, " m deep");
  Require((condition.array() >= 0.0).all() && (condition.col(kCrack).array() <= 1.0).all(),
          "the armour's condition is impossible");
  std::set<int> off;
  for (const physics::LoosePlate& loose : plate_state.loose) {
    Require(loose.plate < plating.plate_count() && off.insert(loose.plate).second,
            "a plate that has come off is not of this suit");
  }
  for (int i = 0; i < plating.plate_count(); ++i) {
    Require(off.contains(i) || !off.contains(plating.plates[i].parent), "plate \"",
            plating.plates[i].name, "\" is on one that has come off");
  }
}

Marks StrikePlate(const body::FittedArmour& armour, const ArmourState& state, int plate,
                  const Blow& blow) {
  const auto kind = static_cast<std::size_t>(blow.kind);
  const double quality = armour.spec.quality;
  const double millimetres = 1000.0 * armour.plating.plates[plate].thickness;
  const auto condition = state.condition.row(plate);
  const double soundness = (1.0 - 0.6 * condition[ArmourState::kCrack]) *
                           std::pow(0.9, condition[ArmourState::kHoles]) *
                           (condition[ArmourState::kBuckled] > 0.0 ? 0.7 : 1.0);
  const double bears = kPiercing * std::pow(millimetres, kPiercingPower) * quality * soundness *
                       (blow.kind == Blow::Kind::kEdge ? kEdgeOverPoint : 1.0);

  Marks marks{.pierced = blow.kind != Blow::Kind::kBlunt && blow.energy > bears};
  const double borne = marks.pierced ? bears : blow.energy;
  const double work =
      std::max(kWorksPlate[kind] * borne - kSpringBack * quality * Square(millimetres), 0.0);
  marks.dent = work / CollapseLoad(armour, plate);
  marks.crack = work * Square(quality / millimetres) / kToughness;
  marks.buckles = marks.dent > kBucklingDent && blow.kind == Blow::Kind::kBlunt;
  marks.through = marks.pierced ? Blow{blow.kind, blow.energy - bears}
                                : Blow{Blow::Kind::kBlunt, kPassesPlate[kind] * blow.energy};
  return marks;
}

Blow ThroughMail(const body::SuitSpec& spec, const Blow& blow) {
  const auto kind = static_cast<std::size_t>(blow.kind);
  if (blow.kind != Blow::Kind::kBlunt) {
    const double bears = kMailBears[kind] * spec.mail_density / body::SuitSpec().mail_density;
    if (blow.energy > bears) return {blow.kind, blow.energy - bears};
  }
  return {Blow::Kind::kBlunt, kPassesMail[kind] * blow.energy};
}

double BucklingLoad(const body::FittedArmour& armour, int plate) {
  return 2.0 * CollapseLoad(armour, plate);
}

}  // namespace thew::equipment
