#include "equipment/armour/fitting.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "base/names.h"
#include "equipment/armour/dressing.h"
#include "equipment/armour/poses.h"
#include "equipment/armour/shaping.h"
#include "equipment/armour/trimming.h"

namespace thew::equipment {
namespace {

constexpr double kPanelThickness = 0.004;  ///< Of a hanging panel of mail, m.
constexpr std::array kPanelColour{0.4, 0.41, 0.44};
constexpr std::array kRivetRange{-0.15, 2.4};  ///< rad.
constexpr double kGrain = 1e6;                 ///< A corner is rounded to a metre over this.

/// The position of the part with this name, or -1.
template <class Part>
int Named(const std::vector<Part>& parts, std::string_view name) {
  const auto found = std::ranges::find(parts, name, &Part::name);
  return found == parts.end() ? -1 : static_cast<int>(found - parts.begin());
}

/// The name on that side, if there are two of it.
template <class Part>
std::string OnSide(const std::vector<Part>& parts, std::string_view name, std::string_view side) {
  const std::string_view plain = Unsided(name);
  return Text(plain, Named(parts, plain) >= 0 ? "" : side.empty() ? "_l" : side);
}

/// The endings of the segments that a name means.
Names SidesOf(const physics::Skeleton& skeleton, std::string_view segment) {
  if (Named(skeleton.links, segment) < 0) return {"_l", "_r"};
  return {segment.substr(Unsided(segment).size())};
}

Vec3 AnchorOf(const physics::Skeleton& skeleton, const SuitPiece& piece) {
  return FrameAtZero(skeleton, Named(skeleton.links, piece.anchor),
                     Named(skeleton.links, piece.segment))
      .origin;
}

physics::Plate PlateOf(const physics::Skeleton& skeleton, const std::vector<SuitPiece>& pieces,
                       const SuitPiece& piece) {
  const Vec3 anchor = AnchorOf(skeleton, piece);
  physics::Plate plate{.name = piece.name,
                       .link = Named(skeleton.links, piece.segment),
                       .parent = Named(pieces, piece.on),
                       .facets = piece.facets,
                       .thickness = piece.thickness,
                       .material = piece.material,
                       .straps = piece.straps,
                       .drapes = piece.mail};
  for (physics::Facet& facet : plate.facets) {
    for (Vec3& corner : facet.corners) corner += anchor;
  }
  if (piece.hinge) {
    plate.rivets.push_back({.pivot = anchor + piece.hinge->pivot,
                            .axis = piece.hinge->axis,
                            .lower = kRivetRange[0],
                            .upper = kRivetRange[1],
                            .follows = Named(skeleton.axes, piece.follows),
                            .ratio = piece.ratio});
  }
  return plate;
}

Suit SuitOn(const physics::Skeleton& skeleton, const FinishedSuit& finished,
            const body::SuitSpec& spec) {
  Suit suit{.spec = spec};
  for (const SuitPiece& piece : finished.pieces)
    suit.plates.push_back(PlateOf(skeleton, finished.pieces, piece));
  for (const auto& [segment, area] : finished.mail)
    suit.mail[Named(skeleton.links, segment)] = area;
  return suit;
}

/// With the thickness and the material that the suit as a whole gives it.
PlatePattern Gauged(PlatePattern plate, const body::SuitSpec& spec) {
  plate.thickness = plate.mail ? kPanelThickness : plate.thickness * spec.gauge;
  if (plate.mail) {
    physics::Material& material = plate.material;
    material.density = spec.mail_density / kPanelThickness;
    std::tie(material.red, material.green, material.blue) = std::tuple_cat(kPanelColour);
  }
  return plate;
}

/// Appends the pieces that one plate of a pattern gives, with no facets, and their blanks.
void AddBlanks(const body::Body& body, const PlatePattern& plate, const body::SuitSpec& spec,
               const std::string& segment, std::vector<SuitPiece>& pieces,
               std::vector<Blank>& blanks) {
  const physics::Skeleton& skeleton = body.skeleton;
  const std::string& anchor_name = plate.anchor.empty() ? segment : plate.anchor;
  const int link = Named(skeleton.links, OnSide(skeleton.links, segment, ""));
  const int anchor = Named(skeleton.links, OnSide(skeleton.links, anchor_name, ""));
  const PlateLines left = ShapePlate(body, link, anchor, plate, spec);
  const std::optional<Hinge> hinge = HingeOf(skeleton, link, plate, left);
  for (const std::string_view side : SidesOf(skeleton, segment)) {
    const Vec3 flip(1.0, side == "_r" ? -1.0 : 1.0, 1.0);
    SuitPiece& piece = pieces.emplace_back(SuitPiece{
        .name = Text(plate.name, side),
        .segment = Text(Unsided(segment), side),
        .anchor = OnSide(skeleton.links, anchor_name, side),
        .on = plate.on == segment ? "" : Text(plate.on, side),
        .follows =
            plate.mail || plate.follows.empty() ? "" : OnSide(skeleton.axes, plate.follows, side),
        .thickness = plate.thickness,
        .material = plate.material,
        .straps = plate.straps,
        .mail = plate.mail,
        .ratio = plate.ratio});
    if (hinge) {
      piece.hinge = {flip.cwiseProduct(hinge->pivot - FrameAtZero(skeleton, anchor, link).origin),
                     flip.y() * flip.cwiseProduct(hinge->axis)};
    }
    PlateLines lines = left;
    for (std::vector<Vec3>& line : lines) {
      for (Vec3& point : line) point.y() *= flip.y();
    }
    if (side == "_r") std::ranges::reverse(lines);
    blanks.push_back({PlateOf(skeleton, pieces, piece), lines, plate.cuttable});
    CheckPlate(body, blanks.back().plate, static_cast<int>(blanks.size()) - 1);
  }
}

}  // namespace

FinishedSuit MakeToMeasure(const Pattern& pattern, const body::Body& bare) {
  const physics::Skeleton& skeleton = bare.skeleton;
  const body::SuitSpec& spec = pattern.spec;
  FinishedSuit suit;
  for (const std::string& name : pattern.mail) {
    for (const std::string_view side : SidesOf(skeleton, name)) {
      const std::pair entry(Text(Unsided(name), side), 0.0);
      if (std::ranges::count(suit.mail, entry) == 0) suit.mail.push_back(entry);
    }
  }
  const body::Body mailed = Dress(bare, SuitOn(skeleton, suit, spec));
  for (auto& [segment, area] : suit.mail)
    area = mailed.armour->mail_areas[Named(skeleton.links, segment)];

  std::vector<SuitPiece> uncut;
  std::vector<Blank> blanks;
  std::map<std::string, std::string> segments;
  for (const PlatePattern& plate : pattern.plates) {
    const std::string segment = segments.contains(plate.on) ? segments[plate.on] : plate.on;
    segments[plate.name] = segment;
    About("plate " + Quoted(plate.name),
          [&] { AddBlanks(mailed, Gauged(plate, spec), spec, segment, uncut, blanks); });
  }

  const std::vector<std::vector<physics::Facet>> cut =
      Trim(mailed, blanks, PosesOver(mailed, pattern.motions, spec.ease), 2.0 * spec.gap);
  for (std::size_t i = 0; i < cut.size(); ++i) {
    if (cut[i].empty()) continue;  // Nothing of it could stay out of the way.
    Require(uncut[i].on.empty() || Named(suit.pieces, uncut[i].on) >= 0, "plate ",
            Quoted(uncut[i].name), " is on one that has been cut away altogether");
    SuitPiece& piece = suit.pieces.emplace_back(uncut[i]);
    const Vec3 anchor = AnchorOf(skeleton, piece);
    piece.facets = cut[i];
    for (physics::Facet& facet : piece.facets) {
      for (Vec3& corner : facet.corners)
        corner = (kGrain * (corner - anchor)).array().rint() / kGrain;
    }
  }

  const body::Body dressed = Dress(bare, SuitOn(skeleton, suit, spec));
  for (std::size_t i = 0; i < suit.pieces.size(); ++i) {
    suit.pieces[i].lift = dressed.armour->lifts[i];
    suit.pieces[i].gap = dressed.armour->gaps[i];
  }
  return suit;
}

body::Body PutOn(const FinishedSuit& suit, const body::SuitSpec& spec, bool coupled,
                 const body::Body& bare) {
  Suit placed = SuitOn(bare.skeleton, suit, spec);
  for (const SuitPiece& piece : suit.pieces) placed.gaps.push_back(piece.gap);
  placed.coupled = coupled;
  return Dress(bare, placed);
}

}  // namespace thew::equipment
