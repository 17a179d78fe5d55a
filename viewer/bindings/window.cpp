// `thew._window`: the viewer's window, over a session that Python implements.
#include <pybind11/eigen.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <memory>
#include <tuple>

#include "app/app.h"
#include "base/errors.h"

namespace thew::viewer {
namespace {

namespace py = pybind11;

class PythonSession : public Session {
 public:
  explicit PythonSession(py::object session) : session_(std::move(session)) {}

  Status ReadStatus() override {
    const py::object s = Call("status");
    return {.live = s.attr("live").cast<bool>(),
            .stuck = s.attr("stuck").cast<bool>(),
            .start = s.attr("start").cast<double>(),
            .end = s.attr("end").cast<double>(),

            .marks_version = s.attr("marks_version").cast<int>(),
            .message = s.attr("message").cast<std::string>()};
  }
  Picture PictureAt(double time) override { return Call("picture", time).cast<Picture>(); }
  double Beside(double time, int direction) override {
    return Call("beside", time, direction).cast<double>();
  }
  std::optional<Picture> GhostAt(double time) override {
    return Call("ghost_picture", time).cast<std::optional<Picture>>();
  }
  std::vector<Mark> Marks() override {
    return Rows<Mark, double, std::string, std::string>(Call("marks"));
  }
  Matrix Series(const Signal& signal, double from, double to, int count) override {
    auto series = Call("series", signal.character, signal.channel, signal.index, from, to, count)
                      .cast<Matrix>();
    Require(series.cols() == 3, "a series has three columns");
    return series;
  }
  std::vector<Gain> Gains(const std::string& character) override {
    return Rows<Gain, std::string, double, double, double, std::string, std::string>(
        Call("gains", character));
  }
  std::vector<std::pair<std::string, double>> Profile() override {
    return Call("profile").cast<std::vector<std::pair<std::string, double>>>();
  }

  void Advance(int ticks, const std::string& character, const Drive& drive,
               const std::optional<Drag>& drag) override {
    using py::literals::operator""_a;
    const py::dict held("move"_a = drive.move, "fly"_a = drive.fly, "crouch"_a = drive.crouch,
                        "jump"_a = drive.jump, "limp"_a = drive.limp, "evade"_a = drive.evade,
                        "roll"_a = drive.roll, "face"_a = drive.face, "look"_a = drive.look,
                        "left"_a = drive.reach_left, "right"_a = drive.reach_right,
                        "swing"_a = drive.swing, "thrust"_a = drive.thrust, "guard"_a = drive.guard,
                        "press"_a = drive.press, "line"_a = drive.line);
    py::object pull = py::none();
    if (drag)
      pull = py::make_tuple(drag->character, drag->segment, Vec3(drag->point), Vec3(drag->goal));
    Call("advance", ticks, character, held, pull);
  }
  void ContinueFrom(double time) override { Call("continue_from", time); }
  std::pair<std::vector<std::string>, int> Qualities() override {
    return Call("qualities").cast<std::pair<std::vector<std::string>, int>>();
  }
  void ChooseQuality(int index) override { Call("choose_quality", index); }
  void SetGain(const std::string& character, const std::string& name, double value) override {
    Call("set_gain", character, name, value);
  }
  void SaveRun(const std::string& path) override { Call("save_run", path); }
  void SaveController(const std::string& character, const std::string& path) override {
    Call("save_controller", character, path);
  }
  void OpenGhost(const std::string& path) override { Call("open_ghost", path); }
  void SaveBindings(const Bindings& bindings) override { Call("save_bindings", bindings); }

 private:
  template <class... Arguments>
  py::object Call(const char* method, const Arguments&... arguments) {
    return session_.attr(method)(arguments...);
  }

  /// Structs from a list of tuples of their fields.
  template <class Struct, class... Fields>
  static std::vector<Struct> Rows(const py::object& list) {
    std::vector<Struct> rows;
    for (const auto& row : list.cast<std::vector<std::tuple<Fields...>>>()) {
      rows.push_back(std::apply([](const auto&... fields) { return Struct{fields...}; }, row));
    }
    return rows;
  }

  py::object session_;
};

/// An app that can be closed before Python lets go of it.
class Viewer {
 public:
  Viewer(py::object session, const Settings& settings)
      : session_(std::move(session)), app_(std::make_unique<App>(session_, settings)) {}

  App& app() {
    Require(app_ != nullptr, "the window is closed");
    return *app_;
  }
  void Close() { app_.reset(); }

 private:
  PythonSession session_;
  std::unique_ptr<App> app_;
};

std::unique_ptr<Viewer> Open(py::object session, const std::string& title, std::pair<int, int> size,
                             const std::string& font, const Bindings& bindings,
                             const std::vector<std::string>& overlays, int camera,
                             const std::string& follow, int ticks_per_second) {
  Require(camera >= 0 && camera < Camera::kModeCount, "there is no such camera");
  return std::make_unique<Viewer>(std::move(session),
                                  Settings{.title = title,
                                           .width = size.first,
                                           .height = size.second,
                                           .font = font,
                                           .bindings = bindings,
                                           .overlays = OverlaysNamed(overlays),
                                           .camera = static_cast<Camera::Mode>(camera),
                                           .follow = follow,
                                           .ticks_per_second = ticks_per_second});
}

py::tuple Screenshot(Viewer& viewer) {
  std::vector<std::uint8_t> pixels;
  viewer.app().Frame(0.0, &pixels);
  const Area& screen = viewer.app().screen();
  return py::make_tuple(screen.width, screen.height,
                        py::bytes(reinterpret_cast<const char*>(pixels.data()), pixels.size()));
}

/// What the window shows, for driving it from outside.
py::dict Describe(Viewer& viewer) {
  using py::literals::operator""_a;
  const Desk& desk = viewer.app().desk();
  py::object selected = py::none();
  if (const std::optional<Part> part = desk.Selected()) {
    selected = py::make_tuple(desk.selected_character,
                              desk.picture[part->role].role().segments[part->segment]);
  }
  py::list plots;
  for (const Plot& plot : desk.plots) plots.append(plot.label);
  return py::dict("time"_a = desk.picture.time, "playing"_a = desk.playing, "speed"_a = desk.speed,
                  "camera"_a = Camera::kNames[desk.camera.mode()], "driven"_a = desk.DrivenName(),
                  "selected"_a = selected, "plots"_a = plots, "widgets"_a = desk.widgets);
}

void Bind(py::module_& module) {
  py::module_::import("thew._draw");
  py::list actions;
  for (const ActionInfo& action : Actions())
    actions.append(py::make_tuple(action.name, action.help));
  module.attr("ACTIONS") = actions;
  module.attr("INPUTS") = InputNames();
  module.attr("DEFAULT_BINDINGS") = DefaultBindings();
  py::class_<Viewer>(module, "Window")
      .def(py::init(&Open))
      .def("frame", [](Viewer& viewer, double elapsed) { return viewer.app().Frame(elapsed); })
      .def("screenshot", &Screenshot)
      .def("describe", &Describe)
      .def("pixel_of",
           [](Viewer& viewer, const Vec3& point) { return viewer.app().PixelOf(point); })
      .def("close", &Viewer::Close);
}

}  // namespace
}  // namespace thew::viewer

PYBIND11_MODULE(_window, module) { thew::viewer::Bind(module); }
