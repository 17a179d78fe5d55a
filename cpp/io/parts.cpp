#include "io/parts.h"

#include <Eigen/Eigenvalues>
#include <array>

#include "io/memo.h"
#include "io/parameters.h"
#include "io/presets.h"

namespace thew::io {
namespace {

constexpr double kSmallestPart = 2e-4;  ///< m.
constexpr double kLargestPart = 1e3;
constexpr std::size_t kMostParts = 256;
constexpr int kMostVertices = 10'000;

constexpr std::array<std::string_view, 3> kHolds{"hilt", "boss", "straps"};

struct PartShape {
  std::string_view name;
  physics::Piece::Kind kind;
  Names needed;
  Names optional;
};

const std::array<PartShape, 6>& PartShapes() {
  static const std::array<PartShape, 6> shapes{{
      {"sphere", physics::Piece::Kind::kSphere, {"radius"}},
      {"box", physics::Piece::Kind::kBox, {"size"}},
      {"capsule", physics::Piece::Kind::kCapsule, {"radius", "length"}, {"axis"}},
      {"cylinder", physics::Piece::Kind::kCylinder, {"radius", "length"}, {"axis"}},
      {"convex", physics::Piece::Kind::kConvex, {"vertices"}},
      {"blade", physics::Piece::Kind::kConvex, {"length", "width", "thickness"}, {"start"}},
  }};
  return shapes;
}

const PartShape& PartShapeNamed(const Value& name) {
  return PartShapes()[Choose(Name(name, "shape"), PartShapes(), "shape", &PartShape::name)];
}

double PartSize(const Value& value, std::string_view field) {
  const double size = Positive(value, field);
  Require(size >= kSmallestPart && size <= kLargestPart, field, " is in metres, from ",
          kSmallestPart, " to ", kLargestPart, ", not ", size);
  return size;
}

Vector PartSizes(const Value& value, std::string_view field, int count) {
  Vector sizes = Numbers(value, field, {count});
  for (const double size : sizes) PartSize(size, field);
  return sizes;
}

/// At the base, then near the point.
Vector Tapered(const Value& value, std::string_view field) {
  return PartSizes(value.is_array() ? value : Value{value, value}, field, 2);
}

Matrix Vertices(const Value& value, std::string_view field) {
  Matrix points = Rows(value, field, 3);
  Require(points.rows() >= 4 && points.rows() <= kMostVertices &&
              points.cwiseAbs().maxCoeff() <= kLargestPart,
          field, " must be 4 to ", kMostVertices, " points within ", kLargestPart, " m");
  const Vec3 middle = points.colwise().mean();
  Mat3 spread = Mat3::Zero();
  for (const auto& row : points.rowwise())
    spread += (Vec3(row) - middle) * (Vec3(row) - middle).transpose();
  Require(Eigen::SelfAdjointEigenSolver<Mat3>(spread).eigenvalues()[0] >= Square(kSmallestPart),
          field, " must enclose a volume, but lie in one plane");
  return points;
}

Vector OfUnitLength(const Vector& numbers, std::string_view field) {
  const double size = numbers.norm();
  Require(size > 1e-9 && std::isfinite(size), field, " cannot be all zeros");
  // One that has been stored is left as it is, to the last bit.
  return std::abs(size - 1.0) < 1e-12 ? numbers : numbers / size;
}

/// A diamond in section, along x, with its edges towards ±z.
std::vector<Vec3> BladeVertices(const Value& part) {
  const double start = part.value("start", 0.0);
  const double length = part["length"];
  const Vec2 width = Pair(part["width"], "width");
  const Vec2 thickness = Pair(part["thickness"], "thickness");
  std::vector<Vec3> corners{{start + length, 0.0, 0.0}};
  for (const int end : {0, 1}) {
    const double x = start + end * (length - std::min(2.0 * width[1], 0.5 * length));
    for (const double half : {-0.5, 0.5}) {
      corners.emplace_back(x, half * thickness[end], 0.0);
      corners.emplace_back(x, 0.0, half * width[end]);
    }
  }
  return corners;
}

physics::Piece PieceOf(const Value& part) {
  const Vec3 axis = part.contains("axis") ? Triple(part["axis"], "axis") : Vec3::UnitZ();
  const Quat to_axis =
      axis.z() > -1.0 + 1e-9 ? Quat(1.0 + axis.z(), -axis.y(), axis.x(), 0.0) : Quat::Identity();
  const Vector turn = Numbers(part["orientation"], "orientation", {4});
  physics::Piece piece{
      .kind = PartShapeNamed(part["shape"]).kind,
      .position = Triple(part["position"], "position"),
      .rotation = (Quat(turn[0], turn[1], turn[2], turn[3]) * to_axis).normalized(),
      .material = Filled<physics::Material>(part["material"]),
      .blade = part["shape"] == "blade",
      .name = part["name"]};
  const double radius = part.value("radius", 0.0);
  piece.size = {radius,
                0.5 * part.value("length", 0.0) -
                    (piece.kind == physics::Piece::Kind::kCapsule ? radius : 0.0),
                0.0};
  if (part.contains("size")) piece.size = 0.5 * Triple(part["size"], "size");
  if (piece.blade) piece.vertices = BladeVertices(part);
  for (const Value& vertex : part.value("vertices", Value::array()))
    piece.vertices.push_back(Triple(vertex, "vertices"));
  return piece;
}

}  // namespace

Names ShapeNames() { return NamesOf(PartShapes(), &PartShape::name); }

Names ShapeKeys() {
  return {"radius", "size", "length", "axis", "vertices", "width", "thickness", "start"};
}

Value ReadMaterial(const Value& given, const Reader& reader) {
  return About("material", [&] { return ReadPreset("material", given, reader).values; });
}

Vec3 Direction(const Value& value, std::string_view field) {
  if (value.is_string()) return Vec3::Unit(Choose(Name(value, field), Names{"x", "y", "z"}, field));
  return OfUnitLength(Triple(value, field), field);
}

Eigen::Vector4d Orientation(const Value& value, std::string_view field) {
  return OfUnitLength(Numbers(value, Text(field, ", a quaternion w, x, y, z,"), {4}), field);
}

Quat QuatOf(const Value& orientation) {
  const Eigen::Vector4d turn = Orientation(orientation, "orientation");
  return Quat(turn[0], turn[1], turn[2], turn[3]).normalized();
}

Value ReadPart(const Value& given, const Value& material, const Reader& reader) {
  Table part(given, Names{"name", "shape", "material", "position", "orientation"} + ShapeKeys());
  Require(part.Has("shape"), "shape is missing; choose from ", Joined(ShapeNames()));
  const PartShape& shape = PartShapeNamed(part["shape"]);
  const Names own = shape.needed + shape.optional;
  for (const std::string_view key : ShapeKeys()) {
    Require(part.Has(key) || std::ranges::count(shape.needed, key) == 0, "a ", shape.name,
            " needs ", Joined(shape.needed, " and "));
    Require(!part.Has(key) || std::ranges::count(own, key) > 0, "a ", shape.name, " has no ", key,
            "; it takes ", Joined(own));
  }
  const Value name = part.Or("name", shape.name);
  RequireType(name.is_string(), name, "a part's name", "text");
  part.Keep("name", CheckedText(name.get<std::string>(), "a part's name"));
  part.Keep("shape", shape.name);
  part.Keep("material", ReadMaterial(part.Or("material", material), reader));
  double furthest = part.Read("position", {0, 0, 0}, Triple).cwiseAbs().maxCoeff();
  part.Read("orientation", {1, 0, 0, 0}, Orientation);
  const double radius = part.Has("radius") ? part.Need("radius", PartSize) : 0.0;
  if (part.Has("size")) part.Need("size", PartSizes, 3);
  const double length = part.Has("length") ? part.Need("length", PartSize) : 0.0;
  if (part.Has("axis")) part.Need("axis", Direction);
  if (part.Has("vertices")) part.Need("vertices", Vertices);
  for (const char* key : {"width", "thickness"}) {
    if (part.Has(key)) part.Need(key, Tapered);
  }
  if (part.Has("start")) furthest = std::max(furthest, std::abs(part.Need("start", Number)));
  Require(furthest <= kLargestPart, "a part must lie within ", kLargestPart,
          " m of its prop's origin");
  Require(shape.kind != physics::Piece::Kind::kCapsule || length > 2.0 * radius,
          "a capsule's length is from end to end, and must be over twice its radius");
  return part.standard();
}

Value ReadParts(const Value& given, const Value& material, const Reader& reader) {
  Require(given.is_array() && !given.empty() && given.size() <= kMostParts,
          "parts must be a list of 1 to ", kMostParts, " tables, such as [[parts]]");
  Value parts = Value::array();
  for (const Value& part : given)
    parts.push_back(
        About(Text("part ", parts.size() + 1), [&] { return ReadPart(part, material, reader); }));
  return parts;
}

std::vector<physics::Piece> PiecesOf(const Value& parts) {
  std::vector<physics::Piece> pieces(parts.size());
  std::ranges::transform(parts, pieces.begin(), PieceOf);
  return pieces;
}

void MergeWeapon(const Value& base, const Value& changes, const Reader& reader, Value& values) {
  values["hold"] =
      OneOf(changes.value("hold", base.value("hold", Value("hilt"))), "hold", NamesOf(kHolds));
  if (changes.contains("parts") || !base.contains("parts"))
    values["parts"] = ReadParts(changes.value("parts", Value()), "steel", reader);
  WeaponOf(values);  // Only making it shows whether the fields agree.
}

Weapon WeaponOf(const Value& values) {
  static Memo<Weapon> made(256);
  return made.Get(KeyOf(values), [&] {
    auto rigid = std::make_shared<physics::Rigid>(
        physics::Rigid{.pieces = PiecesOf(values["parts"]), .layer = "weapons"});
    auto hilt = std::make_shared<equipment::Hilt>(Filled<equipment::Hilt>(values));
    hilt->kind =
        static_cast<equipment::Hilt::Kind>(Choose(Name(values["hold"], "hold"), kHolds, "hold"));
    rigid->Finish(hilt->mass);
    hilt->Fit(*rigid);
    return Weapon{rigid, hilt};
  });
}

}  // namespace thew::io
