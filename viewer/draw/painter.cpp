#include "draw/painter.h"

#include <mujoco/mujoco.h>

#include <cmath>
#include <string>
#include <utility>

#include "base/errors.h"
#include "draw/flight_overlays.h"
#include "physics/guard.h"

namespace thew::viewer {
namespace {

constexpr int kMostShapes = 40000;
constexpr double kNearest = 0.04;  ///< m from the eye.
constexpr double kFurthest = 300.0;
constexpr double kSunDistance = 8.0;

template <class Call>
void Checked(const Call& call) {
  if (const char* error = physics::Guarded(call)) {
    throw CannotDraw(Text("OpenGL cannot draw (", error, "); install a driver, such as Mesa's"));
  }
}

void Aim(mjvGLCamera& camera, const Eye& eye) {
  camera = {};
  Eigen::Vector3f::Map(camera.pos) = eye.position.cast<float>();
  Eigen::Vector3f::Map(camera.forward) = eye.forward.cast<float>();
  Eigen::Vector3f::Map(camera.up) = eye.up.cast<float>();
  camera.frustum_near = static_cast<float>(kNearest);
  camera.frustum_far = static_cast<float>(kFurthest);
  camera.frustum_top = static_cast<float>(kNearest * std::tan(0.5 * eye.field_of_view));
  camera.frustum_bottom = -camera.frustum_top;
}

mjrRect RectOf(const Area& area) { return {area.left, area.bottom, area.width, area.height}; }

}  // namespace

/// MuJoCo's scene and context for one cast.
struct Painter::Renderer {
  Renderer(std::shared_ptr<Cast> of, const Area& area, bool offscreen) : cast(std::move(of)) {
    mjModel* model = cast->model();
    model->vis.quality.shadowsize = 2048;
    model->vis.quality.numslices = 16;
    model->vis.quality.numstacks = 8;
    model->vis.quality.offsamples = offscreen ? 4 : 0;
    model->vis.global.offwidth = offscreen ? area.width : 1;
    model->vis.global.offheight = offscreen ? area.height : 1;
    mjv_defaultOption(&options);
    mjv_defaultScene(&scene);
    mjr_defaultContext(&context);
    Checked([&] {
      mjr_makeContext(model, &context, mjFONTSCALE_100);
      mjr_setBuffer(offscreen ? mjFB_OFFSCREEN : mjFB_WINDOW, &context);
      mjv_makeScene(model, &scene, kMostShapes);
    });
  }
  Renderer(const Renderer&) = delete;
  Renderer& operator=(const Renderer&) = delete;
  ~Renderer() {
    mjv_freeScene(&scene);
    mjr_freeContext(&context);
  }

  /// Adds a picture's shapes of some categories, and returns them.
  std::span<mjvGeom> Add(const Picture& picture, int categories) {
    picture.cast->Pose(picture.time, picture.frames);
    const int first = scene.ngeom;
    Checked([&] {
      mjv_addGeoms(picture.cast->model(), picture.cast->data(), &options, nullptr, categories,
                   &scene);
    });
    return {scene.geoms + first, scene.geoms + scene.ngeom};
  }

  /// Shadows fall only near a light's line, so the sun keeps to what is looked at.
  void Light(const Eye& eye) {
    mjv_makeLights(cast->model(), cast->data(), &scene);
    for (mjvLight& light : std::span(scene.lights, scene.nlight)) {
      if (light.headlight != 0) continue;
      const Vec3 direction = Eigen::Vector3f(light.dir).cast<double>();
      Eigen::Vector3f::Map(light.pos) = (eye.focus - kSunDistance * direction).cast<float>();
    }
  }

  std::shared_ptr<Cast> cast;
  mjvOption options{};
  mjvScene scene{};
  mjrContext context{};
};

Painter::Painter(bool offscreen) : offscreen_(offscreen) {}

Painter::~Painter() = default;

void Painter::Paint(const Picture& picture, const Eye& eye, const Look& look, const Area& area) {
  if (!renderer_ || renderer_->cast != picture.cast) {
    renderer_.reset();
    renderer_ = std::make_unique<Renderer>(picture.cast, area, offscreen_);
  }
  mjvScene& scene = renderer_->scene;
  scene.ngeom = 0;
  scene.flags[mjRND_SHADOW] = scene.flags[mjRND_REFLECTION] = look.shadows ? 1 : 0;
  for (mjvGLCamera& camera : scene.camera) Aim(camera, eye);
  const std::span<mjvGeom> shapes = renderer_->Add(picture, mjCAT_STATIC | mjCAT_DYNAMIC);
  renderer_->Light(eye);
  for (mjvGeom& shape : shapes) {
    if (shape.type == mjGEOM_PLANE) shape.castshadow = 0;  // It would only speckle itself.
  }

  Sketch sketch(scene, eye);
  for (const Vec6& line : picture.cast->lines()) {
    const Colour cord(0.25F, 0.2F, 0.14F, 1.0F);
    sketch.Rod(line.head<3>(), line.tail<3>(), 0.004, cord);
    for (const Vec3 end : {line.head<3>(), line.tail<3>()}) sketch.Ball(end, 0.012, cord);
  }
  for (int role = 0; role < picture.count(); ++role) {
    const Canvas canvas{*picture.cast, role, picture[role], shapes, sketch};
    DrawCraters(canvas);
    const bool own_view = eye.inside && eye.inside->role == role;
    for (std::size_t i = 0; i < Overlays().size(); ++i) {
      // The veils of its own goals would fill a first-person view.
      if (look.overlays[i] && !(own_view && Overlays()[i].name == "objectives"))
        Overlays()[i].draw(canvas);
    }
    canvas.EachShape([&](mjvGeom& shape, int segment) {
      const Part part{.role = role, .segment = segment};
      if (part == look.selected) Tint(shape, {0.3F, 0.95F, 1.0F, 1.0F}, 0.7);
      if (part == eye.inside) shape.rgba[3] = 0.0F;
    });
  }
  if (look.ghost != nullptr) {
    for (mjvGeom& shape : renderer_->Add(*look.ghost, mjCAT_DYNAMIC)) {
      Colour::Map(shape.rgba) = Colour(0.75F, 0.9F, 1.0F, 0.3F);
      // Where the two runs agree, it must not flicker through the body.
      Eigen::Vector3f::Map(shape.size) *= 0.97F;
      shape.castshadow = 0;
    }
  }
  Checked([&] { mjr_render(RectOf(area), &scene, &renderer_->context); });
}

void Painter::Read(const Area& area, std::span<std::uint8_t> pixels) const {
  Require(renderer_ && std::ssize(pixels) == std::ptrdiff_t{3} * area.width * area.height,
          "there is no such picture to read");
  Checked([&] { mjr_readPixels(pixels.data(), nullptr, RectOf(area), &renderer_->context); });
}

int Painter::shape_count() const { return renderer_ ? renderer_->scene.ngeom : 0; }

}  // namespace thew::viewer
