#include <memory>
#include <optional>
#include <vector>

#include "bindings/shared.h"
#include "sim/channels.h"
#include "sim/self_model.h"

namespace thew {
namespace {

Array Read(World& world, int index, std::size_t channel_index) {
  Require(channel_index < Channels().size(), "there is no channel ", channel_index);
  const Channel& channel = Channels()[channel_index];
  const View view(world, index);
  Array values(channel.Shape(view.body));
  channel.Read(view, SpanOf(values));
  return values;
}

Array ReadFrame(World& world, int index) {
  const View view(world, index);
  Array values(FrameSize(view.body));
  WriteFrame(view, SpanOf(values));
  return values;
}

/// Read-only: the perceived channels, the packed `SelfModel`, then for each link that it knows of
/// its owner's id, its number, its place, its velocity and the age of the sighting.
Array Perceive(World& world, int index) {
  constexpr int kSeenSize = 9;
  const View view(world, index);
  const Vision& vision = view.percept.vision;
  int size = SelfModel::PackedSize(view.body);
  for (const Channel& channel : Channels()) {
    if (channel.source == Channel::Source::kPercept) size += channel.Size(view.body);
  }
  const auto links_of = [](const Track& track) {
    return std::max(static_cast<int>(track.parts.rows()), 1);
  };
  for (const Track& track : vision.tracks()) size += kSeenSize * links_of(track);

  Array values(size);
  std::span<double> rest = SpanOf(values);
  const auto take = [&](int part) { return std::exchange(rest, rest.subspan(part)).first(part); };
  for (const Channel& channel : Channels()) {
    if (channel.source == Channel::Source::kPercept) {
      channel.Read(view, take(channel.Size(view.body)));
    }
  }
  SelfModel::Pack(view.body, view.percept, view.state.armour.wear,
                  take(SelfModel::PackedSize(view.body)));
  for (const Track& track : vision.tracks()) {
    const Vec3 place = vision.Place(track, view.percept.terrain);
    const bool whole = track.parts.rows() == 0;
    for (int link = 0; link < links_of(track); ++link) {
      Eigen::Matrix<double, kSeenSize, 1>::Map(take(kSeenSize).data()) << track.id,
          whole ? track.link : link,
          whole ? place : Vec3(place + track.parts.row(link).transpose()),
          whole ? track.velocity : track.drift, vision.now() - track.time;
    }
  }
  py::detail::array_proxy(values.ptr())->flags &= ~py::detail::npy_api::NPY_ARRAY_WRITEABLE_;
  return values;
}

void SetGains(World& world, int index, const Fields& fields) {
  GainSet gains = world.state().characters[index].gains;
  SetGainFields(fields, gains);
  world.SetGains(index, gains);
}

void AddPush(World& world, int index, int link, const Vec3& force, const Vec3& point, double start,
             double duration) {
  world.AddPush(
      index, {.link = link, .force = force, .point = point, .start = start, .duration = duration});
}

py::list DescribeChannels(const Body& body) {
  static constexpr auto kSources = std::to_array({"percept", "report", "label"});
  py::list rows;
  for (const Channel& channel : Channels()) {
    rows.append(py::make_tuple(channel.name, channel.Shape(body), channel.unit, channel.help,
                               kSources[static_cast<int>(channel.source)]));
  }
  return rows;
}

void BindSelfModel(py::module_& module) {
  py::class_<SelfModel>(module, "SelfModel")
      .def(py::init([](std::shared_ptr<Body> body, const Array& packed) {
        return SelfModel(std::move(body), {packed.data(), static_cast<std::size_t>(packed.size())});
      }))
      .def_static("packed_size", &SelfModel::PackedSize)
      .def("mass", &SelfModel::mass)
      .def("mass_matrix", &SelfModel::MassMatrix)
      .def("bias", &SelfModel::Bias)
      .def("actuation", &SelfModel::Actuation)
      .def("passive_torque", &SelfModel::PassiveTorque)
      .def("jacobian", &SelfModel::Jacobian)
      .def("capacity", &SelfModel::Capacity)
      .def("excitation_for", &SelfModel::ExcitationFor);
}

}  // namespace

void BindCharacter(py::module_& module, py::class_<Shared>& simulation) {
  module.def("channels", &DescribeChannels);
  BindSelfModel(module);
  simulation.def("read", CharacterMethod(Read))
      .def("read_frame", CharacterMethod(ReadFrame))
      .def("perceive", CharacterMethod(Perceive))
      .def("intents",
           CharacterMethod(+[](World& w, int i) { return w.state().characters[i].intents; }))
      .def("set_intents",
           CharacterMethod(+[](World& w, int i, const Intents& x) { w.SetIntents(i, x); }))
      .def("set_goals",
           CharacterMethod(+[](World& w, int i, const std::vector<Goal>& x) { w.SetGoals(i, x); }))
      .def("gains", CharacterMethod(+[](World& w, int i) {
             Fields f;
             for (int k = 0; k < std::ssize(GainSet::Table()); ++k)
               f[GainSet::Table()[k].name] = w.state().characters[i].gains[k];
             return f;
           }))
      .def("set_gains", CharacterMethod(SetGains))
      .def("set_strength", CharacterMethod(+[](World& w, int i, int muscle, double strength) {
             w.SetStrength(i, muscle, strength);
           }))
      .def("set_injury", CharacterMethod(+[](World& w, int i, int link, double severity) {
             w.SetInjury(i, link, severity);
           }))
      .def("suppress", CharacterMethod(+[](World& w, int i, bool on) { w.Suppress(i, on); }))
      .def("set_excitation", CharacterMethod(+[](World& w, int i, const std::optional<Vector>& x) {
             w.SetExcitation(i, x ? &*x : nullptr);
           }))
      .def("set_condition",
           CharacterMethod(+[](World& w, int i, const Matrix& condition, const Vector& dents) {
             w.SetCondition(i, condition, dents);
           }))
      .def("push", CharacterMethod(AddPush))
      .def("inject_hidden_wrench",
           CharacterMethod(+[](World& w, int i, const Vec6& x) { w.InjectHiddenWrench(i, x); }))
      .def(
          "inject_hidden_spring", CharacterMethod(+[](World& w, int i, int axis, double stiffness) {
            Require(axis >= 0 && axis < w.BodyOf(i).skeleton.axis_count(), "there is no such axis");
            w.InjectHiddenSpring(i, axis, stiffness);
          }));
}

}  // namespace thew
