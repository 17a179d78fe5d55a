// `thew._draw`: pictures, and a painter that needs an OpenGL context but no window.
#include <pybind11/eigen.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include "base/errors.h"
#include "draw/painter.h"

namespace thew::viewer {
namespace {

namespace py = pybind11;

/// A camera and a painter, with what stays the same from frame to frame.
class Film {
 public:
  Film(int width, int height, int camera, double azimuth, const std::vector<std::string>& overlays)
      : area_{.width = width, .height = height}, overlays_(OverlaysNamed(overlays)) {
    Require(width > 0 && height > 0 && camera >= 0 && camera < Camera::kModeCount, "no such film");
    camera_.SetMode(static_cast<Camera::Mode>(camera));
    camera_.SetAzimuth(azimuth);
  }

  /// Rows of RGB from the bottom up.
  py::bytes Shoot(const Picture& picture, const Picture* ghost, const std::string& follow,
                  double dt) {
    const Eye eye = camera_.Update(picture, picture.cast->Find(follow), area_.aspect(), dt);
    painter_.Paint(picture, eye, {.overlays = overlays_, .ghost = ghost}, area_);
    std::vector<std::uint8_t> pixels(std::size_t{3} * area_.width * area_.height);
    painter_.Read(area_, pixels);
    return {reinterpret_cast<const char*>(pixels.data()), pixels.size()};
  }

  [[nodiscard]] int shape_count() const { return painter_.shape_count(); }

 private:
  Area area_;
  OverlaySet overlays_;
  Camera camera_;
  Painter painter_{true};
};

Role RoleFrom(const std::string& name, const py::dict& description) {
  using Names = std::vector<std::string>;
  Role role{.name = name,
            .mass = description["mass"].cast<double>(),
            .height = description["height"].cast<double>(),
            .segments = description["segment_names"].cast<Names>(),
            .joints = description["joint_names"].cast<Names>(),
            .ranges = description["joint_ranges"].cast<std::vector<std::array<double, 2>>>(),
            .muscles = description["muscle_names"].cast<Names>(),
            .plates = description["plate_names"].cast<Names>(),
            .plate_segments = description["plate_segments"].cast<std::vector<int>>(),
            .mailed = description["mailed_segments"].cast<std::vector<int>>(),
            .strap_strength = description["strap_strength"].cast<double>()};
  for (const auto& [channel, layout] : description["channels"].cast<py::dict>()) {
    double size = 1.0;
    for (const double length : layout["shape"].cast<std::vector<double>>()) size *= length;
    Require(size >= 0.0 && size < 1e6, "a channel has an impossible shape");
    role.channels.push_back({.name = channel.cast<std::string>(),
                             .unit = layout["unit"].cast<std::string>(),
                             .size = static_cast<int>(size)});
  }
  return role;
}

std::shared_ptr<Cast> CastFrom(const std::string& mjcf, const py::dict& characters) {
  std::vector<Role> roles;
  for (const auto& [name, description] : characters) {
    roles.push_back(RoleFrom(name.cast<std::string>(), description.cast<py::dict>()));
  }
  return std::make_shared<Cast>(mjcf, std::move(roles));
}

/// For each ray, as a row of origin and direction: the distance to the first thing that is drawn,
/// its segment and its plate. Each is -1 if there is none.
Matrix Trace(const Picture& picture, const Matrix& rays) {
  Require(rays.cols() == 6 && rays.allFinite(), "a ray is six numbers");
  picture.cast->Pose(picture.time, picture.frames);
  Matrix hits = Matrix::Constant(rays.rows(), 3, -1.0);
  for (int i = 0; i < rays.rows(); ++i) {
    const Ray ray{rays.row(i).head<3>(), rays.row(i).tail<3>()};
    Require(std::abs(ray.direction.norm() - 1.0) < 1e-6, "a ray's direction has unit length");
    if (const std::optional<Hit> hit = picture.cast->Trace(ray)) {
      hits.row(i) << hit->distance, hit->part.role >= 0 ? hit->part.segment : -1,
          picture.cast->PlateOfGeom(hit->geom);
    }
  }
  return hits;
}

void Bind(py::module_& module) {
  py::register_exception<CannotDraw>(module, "CannotDrawError", PyExc_RuntimeError);
  py::list overlays;
  for (const Overlay& overlay : Overlays()) overlays.append(overlay.name);
  module.attr("OVERLAYS") = overlays;
  module.attr("CAMERAS") = Camera::kNames;

  py::class_<Cast, std::shared_ptr<Cast>>(module, "Cast").def(py::init(&CastFrom));
  py::class_<Picture>(module, "Picture")
      .def(py::init<std::shared_ptr<Cast>, double, std::vector<Vector>>())
      .def_readonly("time", &Picture::time)
      .def("trace", &Trace);
  py::class_<Film>(module, "Film")
      .def(py::init<int, int, int, double, const std::vector<std::string>&>())
      .def("shoot", &Film::Shoot)
      .def_property_readonly("shape_count", &Film::shape_count);
}

}  // namespace
}  // namespace thew::viewer

PYBIND11_MODULE(_draw, module) { thew::viewer::Bind(module); }
