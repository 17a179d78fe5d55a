#include <memory>
#include <optional>
#include <vector>

#include "bindings/shared.h"
#include "io/suit.h"
#include "sim/channels.h"
#include "sim/self_model.h"

namespace thew::python {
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
  SelfModel::Pack(view.body, view.percept, view.state.armour.plate_state,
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

Value GainValues(World& world, int index) {
  Value::object_t gains;
  gains.reserve(GainSet::Table().size());
  for (int i = 0; i < std::ssize(GainSet::Table()); ++i)
    gains.emplace_back(GainSet::Table()[i].name, world.state().characters[index].gains[i]);
  return gains;
}

Value ConditionTable(World& world, int index) {
  const ArmourState& armour = world.state().characters[index].armour;
  return io::ConditionOf({armour.condition, armour.plate_state.dents}, world.BodyOf(index));
}

/// The fields of the command that would repair these plates.
Value Repaired(World& world, int index, const std::vector<std::string>& plates) {
  const SuitCondition condition = command::Repair(world, index, plates).condition;
  return {{"plates", io::ToValue(condition.plates)}, {"dents", io::ToValue(condition.dents)}};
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
      .def(py::init([](std::shared_ptr<const Body> body, const Array& packed) {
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
      .def("gains", CharacterMethod(GainValues))
      .def("condition", CharacterMethod(ConditionTable))
      .def("repaired", CharacterMethod(Repaired))
      .def("inject_hidden_wrench",
           CharacterMethod(+[](World& w, int i, const Vec6& x) { w.InjectHiddenWrench(i, x); }))
      .def(
          "inject_hidden_spring", CharacterMethod(+[](World& w, int i, int axis, double stiffness) {
            Require(axis >= 0 && axis < w.BodyOf(i).skeleton.axis_count(), "there is no such axis");
            w.InjectHiddenSpring(i, axis, stiffness);
          }));
}

}  // namespace thew::python
