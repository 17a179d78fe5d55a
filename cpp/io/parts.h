// The convex shapes that props and weapons are made of.
#pragma once

#include <memory>
#include <vector>

#include "equipment/weapons/hilt.h"
#include "io/reader.h"

namespace thew::io {

Names ShapeNames();
/// Those that give the size of any shape.
Names ShapeKeys();

/// All the numbers of a material.
Value ReadMaterial(const Value& given, const Reader& reader);
/// A unit vector, from a vector or the name of an axis.
Vec3 Direction(const Value& value, std::string_view field);
/// A unit quaternion as w, x, y, z.
Eigen::Vector4d Orientation(const Value& value, std::string_view field);
Quat QuatOf(const Value& orientation);

/// With every field given. @param material For a part that names none.
Value ReadPart(const Value& given, const Value& material, const Reader& reader);
Value ReadParts(const Value& given, const Value& material, const Reader& reader);
/// @pre `ReadParts` gave them.
std::vector<physics::Piece> PiecesOf(const Value& parts);

/// See `ReadPreset`.
void MergeWeapon(const Value& base, const Value& changes, const Reader& reader, Value& values);

struct Weapon {
  std::shared_ptr<const physics::Rigid> rigid;  ///< At the origin.
  std::shared_ptr<const equipment::Hilt> hilt;
};

/// From the values of its preset. Equal weapons mostly share theirs.
Weapon WeaponOf(const Value& values);

}  // namespace thew::io
