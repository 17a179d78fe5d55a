#include "body/flesh.h"

#include <algorithm>

namespace thew::body {
namespace {

physics::Shape CapsuleShape(const Vec3& from, const Vec3& to, double radius, const Vec3& colour) {
  return {.from = from, .to = to, .radius = radius, .colour = colour};
}

physics::Shape Sphere(const Vec3& centre, double radius, const Vec3& colour) {
  return CapsuleShape(centre, centre, radius, colour);
}

/// An upright capsule whose surface runs from `bottom` to `top`, as far as its radius allows.
physics::Shape Pillar(const Vec2& place, double bottom, double top, double radius,
                      const Vec3& colour) {
  const double middle = 0.5 * (bottom + top);
  return CapsuleShape({place.x(), place.y(), std::min(bottom + radius, middle)},
                      {place.x(), place.y(), std::max(top - radius, middle)}, radius, colour);
}

}  // namespace

SegmentShapes::SegmentShapes(const Build& build, const Proportions& sizes) {
  const Vec3 skin(0.85, 0.66, 0.53);
  const Vec3 dark(0.16, 0.13, 0.12);
  const Vec3 shirt(build.red, build.green, build.blue);
  const Vec3 hose = 0.4 * shirt + Vec3::Constant(0.1);
  const Vec3 leather(0.33, 0.22, 0.15);
  const Vec2 axis = Vec2::Zero();
  const double size = sizes.size;
  const double limb = sizes.limb_girth;
  const double wide = sizes.trunk_girth;
  const double tall = sizes.trunk;

  hip = {Pillar({-0.006 * wide, 0.062 * wide}, -0.095 * tall, 0.17 * tall, 0.095 * wide, hose)};
  for (const double side : {1.0, -1.0}) {
    spine_lower.push_back(
        Pillar({0.0, side * 0.036 * wide}, -0.07 * tall, 0.3 * tall, 0.095 * wide, shirt));
    spine_upper.push_back(Pillar({0.004 * wide, side * 0.038 * wide}, -0.1 * tall, 0.225 * tall,
                                 0.098 * wide, shirt));
  }

  const double neck_radius = 0.046 * size;
  neck = {CapsuleShape({0.0, 0.0, -0.01 * size}, {0.0, 0.0, sizes.neck}, neck_radius, skin)};
  const double skull = 0.086 * size;
  const Vec3 crown(0.0, 0.0, sizes.head - skull);
  const auto on_face = [&](double x, double y, double z) -> Vec3 {
    return crown + size * Vec3(x, y, z);
  };
  head = {
      Sphere(on_face(-0.004, 0.0, 0.0), skull, leather),
      CapsuleShape(on_face(0.018, 0.0, -0.012), on_face(0.024, 0.0, -0.062), 0.071 * size, skin),
      CapsuleShape(on_face(0.085, 0.0, -0.028), on_face(0.096, 0.0, -0.052), 0.011 * size, skin),
      Sphere(on_face(0.076, 0.029, -0.02), 0.01 * size, dark),
      Sphere(on_face(0.076, -0.029, -0.02), 0.01 * size, dark)};

  const double trapezius = 0.044 * std::min(wide, size);
  const double beside_neck = neck_radius + trapezius + 0.004 - sizes.clavicle_root.y();
  shoulder = {CapsuleShape({0.0, beside_neck, 0.008 * size},
                           sizes.clavicle - Vec3(0.0, 0.02 * size, -0.006 * size), trapezius,
                           shirt)};
  upper_arm = {
      CapsuleShape(Vec3::Zero(), {0.0, 0.0, -0.92 * sizes.upper_arm}, 0.043 * limb, shirt)};
  lower_arm = {Pillar(axis, -0.62 * sizes.lower_arm, 0.02 * size, 0.037 * limb, skin),
               Pillar(axis, -1.04 * sizes.lower_arm, -0.4 * sizes.lower_arm, 0.028 * limb, skin)};
  // A mitten, with the thumb forward.
  hand = {Pillar({0.012 * size, 0.0}, -0.88 * sizes.hand, 0.01 * size, 0.022 * size, skin),
          Pillar({-0.014 * size, 0.0}, -0.8 * sizes.hand, 0.0, 0.02 * size, skin),
          CapsuleShape(size * Vec3(0.018, -0.004, -0.035), size * Vec3(0.052, -0.012, -0.09),
                       0.012 * size, skin)};

  thigh = {Pillar(axis, -0.7 * sizes.thigh, 0.01 * size, 0.071 * limb, hose),
           Pillar(axis, -1.09 * sizes.thigh, -0.4 * sizes.thigh, 0.056 * limb, hose)};
  shin = {Pillar({-0.005 * limb, 0.0}, -0.6 * sizes.shin, 0.02 * size, 0.05 * limb, hose),
          Pillar(axis, -1.02 * sizes.shin, -0.4 * sizes.shin, 0.037 * std::min(limb, 1.25 * size),
                 leather)};
  const double sole = -sizes.ankle_height;
  const double instep = 0.031 * size;
  const double ball = sizes.foot_length - sizes.heel - sizes.toes;
  foot = {{.kind = physics::Shape::Kind::kBox,
           .from = {-sizes.heel, -0.5 * sizes.foot_width, sole},
           .to = {ball, 0.5 * sizes.foot_width, sole + 0.028 * size},
           .colour = leather},
          CapsuleShape({-0.022 * size, 0.0, -0.012 * size},
                       {0.085 * size, 0.0, sole + 1.4 * instep}, instep, leather)};
  toes = {{.kind = physics::Shape::Kind::kBox,
           .from = {0.0, -0.5 * sizes.foot_width, 0.0},
           .to = {sizes.toes, 0.5 * sizes.foot_width, 0.024 * size},
           .colour = leather}};
}

}  // namespace thew::body
