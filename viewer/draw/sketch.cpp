#include "draw/sketch.h"

namespace thew::viewer {
namespace {

constexpr double kOnTopScale = 0.2;

using RowMat3f = Eigen::Matrix<float, 3, 3, Eigen::RowMajor>;

}  // namespace

Sketch Sketch::OnTop() const {
  Sketch nearer = *this;
  nearer.scale_ = kOnTopScale;
  return nearer;
}

mjvGeom* Sketch::Add(int type, const Colour& colour) {
  if (scene_.ngeom >= scene_.maxgeom) return nullptr;
  mjvGeom* geom = &scene_.geoms[scene_.ngeom++];
  mjv_initGeom(geom, type, nullptr, nullptr, nullptr, colour.data());
  geom->category = mjCAT_DECOR;
  geom->objtype = mjOBJ_UNKNOWN;
  geom->objid = -1;
  geom->segid = -1;
  geom->emission = 0.45F;
  geom->specular = 0.0F;
  geom->castshadow = 0;
  return geom;
}

void Sketch::Ball(const Vec3& centre, double radius, const Colour& colour) {
  mjvGeom* geom = centre.allFinite() ? Add(mjGEOM_SPHERE, colour) : nullptr;
  if (geom == nullptr) return;
  Eigen::Vector3f::Map(geom->pos) = Placed(centre).cast<float>();
  Eigen::Vector3f::Map(geom->size).setConstant(static_cast<float>(scale_ * radius));
}

void Sketch::Connect(int type, const Vec3& from, const Vec3& to, double radius,
                     const Colour& colour) {
  if (!(to - from).allFinite() || (to - from).norm() < 1e-6) return;
  if (mjvGeom* geom = Add(type, colour)) {
    mjv_connector(geom, type, scale_ * radius, Placed(from).data(), Placed(to).data());
  }
}

void Sketch::Rod(const Vec3& from, const Vec3& to, double radius, const Colour& colour) {
  Connect(mjGEOM_CYLINDER, from, to, radius, colour);
}

// MuJoCo draws an arrow over only the first half of its connector.
void Sketch::Arrow(const Vec3& from, const Vec3& to, double radius, const Colour& colour) {
  Connect(mjGEOM_ARROW, from, 2.0 * to - from, radius, colour);
}

void Sketch::Loop(std::span<const Vec3> corners, double radius, const Colour& colour) {
  for (std::size_t i = 0; i < corners.size(); ++i) {
    Rod(corners[i], corners[(i + 1) % corners.size()], radius, colour);
  }
}

void Sketch::Moved(const mjvGeom& shape, const Vec3& pivot, const Mat3& turn, const Vec3& shift,
                   const Colour& colour) {
  mjvGeom* geom = Add(shape.type, colour);
  if (geom == nullptr) return;
  const Vec3 centre = Eigen::Vector3f(shape.pos).cast<double>();
  Eigen::Vector3f::Map(geom->pos) = Placed(pivot + shift + turn * (centre - pivot)).cast<float>();
  Eigen::Vector3f::Map(geom->size) = static_cast<float>(scale_) * Eigen::Vector3f(shape.size);
  RowMat3f::Map(geom->mat) = turn.cast<float>() * RowMat3f(shape.mat);
}

}  // namespace thew::viewer
