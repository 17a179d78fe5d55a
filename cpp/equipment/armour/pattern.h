// A pattern, and the suit that is made from it. `docs/armour.md` describes each field.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "body/fitted_armour.h"

namespace thew::equipment {

/// A segment or a joint that it names with no side means both.
struct PlatePattern {
  enum class Shape : std::uint8_t { kShell, kGlobe };

  std::string name;
  std::string on;       ///< A segment, or an earlier plate.
  std::string anchor;   ///< Empty for its own segment.
  std::string follows;  ///< Empty if it does not move.
  Shape shape = Shape::kShell;
  Vec2 arc = Vec2::Zero();
  int staves = 0;
  double thickness = 0.0;
  physics::Material material;
  int straps = 0;
  std::array<bool, 2> cuttable{};  ///< At its start and at its end.
  double ratio = 0.0;
  bool hangs = false;
  bool mail = false;

  // Of a shell.
  std::vector<double> rows;
  std::vector<double> flare;
  std::vector<double> swell;
  std::vector<std::string> around;
  int along = 2;  ///< x, y or z.
  bool domed = false;
  bool cap = false;

  // Of a globe.
  double size = 0.0;
  int layer = 0;
  Vec2 band = Vec2::Zero();
  int bands = 0;
};

/// The angles through which one joint goes in a motion, rad.
struct JointSpan {
  std::string joint;
  double first = 0.0;
  double last = 0.0;
};

struct Pattern {
  body::SuitSpec spec;
  std::vector<PlatePattern> plates;
  std::vector<std::string> mail;
  std::vector<std::vector<JointSpan>> motions;  ///< That the plates are cut back for.
};

struct Hinge {
  Vec3 pivot = Vec3::Zero();
  Vec3 axis = Vec3::UnitY();
};

/// A plate as it was made. Its places are from its anchor, which is wherever a body has that.
struct SuitPiece {
  std::string name;
  std::string segment;
  std::string anchor;
  std::string on;  ///< An earlier piece, or empty.
  std::string follows;
  double thickness = 0.0;
  physics::Material material;
  int straps = 0;
  bool mail = false;
  double ratio = 0.0;
  std::optional<Hinge> hinge;
  std::vector<physics::Facet> facets;
  double lift = 0.0;  ///< See `FittedArmour`. Both are on the body that it was made for.
  double gap = 0.0;
};

struct FinishedSuit {
  std::vector<SuitPiece> pieces;
  std::vector<std::pair<std::string, double>> mail;  ///< The area on each segment, m².
};

}  // namespace thew::equipment
