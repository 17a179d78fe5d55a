#include <memory>
#include <optional>
#include <vector>

#include "bindings/shared.h"
#include "io/suit.h"
#include "sim/channels.h"
#include "sim/self_model.h"

namespace thew::python {
namespace {

Array Read(world::World& world, int index, std::size_t channel_index) {
  Require(channel_index < sim::Channels().size(), "there is no channel ", channel_index);
  const sim::Channel& channel = sim::Channels()[channel_index];
  const sim::View view(world, index);
  Array values(channel.Shape(view.body));
  channel.Read(view, SpanOf(values));
  return values;
}

Array ReadFrame(world::World& world, int index) {
  const sim::View view(world, index);
  Array values(sim::FrameSize(view.body));
  sim::WriteFrame(view, SpanOf(values));
  return values;
}

/// Read-only: the perceived channels, the packed `SelfModel`, then for each link that it knows of
/// its owner's id, its number, its place, its velocity and the age of the sighting.
Array Perceive(world::World& world, int index) {
  constexpr int kSeenSize = 9;
  const sim::View view(world, index);
  const sense::Vision& vision = view.percept.vision;
  int size = sim::SelfModel::PackedSize(view.body);
  for (const sim::Channel& channel : sim::Channels()) {
    if (channel.source == sim::Channel::Source::kPercept) size += channel.Size(view.body);
  }
  const auto links_of = [](const sense::Track& track) {
    return std::max(static_cast<int>(track.parts.rows()), 1);
  };
  for (const sense::Track& track : vision.tracks()) size += kSeenSize * links_of(track);

  Array values(size);
  std::span<double> rest = SpanOf(values);
  const auto take = [&](int part) { return std::exchange(rest, rest.subspan(part)).first(part); };
  for (const sim::Channel& channel : sim::Channels()) {
    if (channel.source == sim::Channel::Source::kPercept) {
      channel.Read(view, take(channel.Size(view.body)));
    }
  }
  sim::SelfModel::Pack(view.body, view.percept, view.state.armour.plate_state,
                       take(sim::SelfModel::PackedSize(view.body)));
  for (const sense::Track& track : vision.tracks()) {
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

Value GainValues(world::World& world, int index) {
  Value::object_t gains;
  gains.reserve(control::GainSet::Table().size());
  for (int i = 0; i < std::ssize(control::GainSet::Table()); ++i)
    gains.emplace_back(control::GainSet::Table()[i].name, world.state().characters[index].gains[i]);
  return gains;
}

Value ConditionTable(world::World& world, int index) {
  const equipment::ArmourState& armour = world.state().characters[index].armour;
  return io::ConditionOf({armour.condition, armour.plate_state.dents}, world.BodyOf(index));
}

/// The fields of the command that would repair these plates.
Value Repaired(world::World& world, int index, const std::vector<std::string>& plates) {
  const sim::SuitCondition condition = sim::command::Repair(world, index, plates).condition;
  return {{"plates", io::ToValue(condition.plates)}, {"dents", io::ToValue(condition.dents)}};
}

py::list DescribeChannels(const body::Body& body) {
  static constexpr auto kSources = std::to_array({"percept", "report", "label"});
  py::list rows;
  for (const sim::Channel& channel : sim::Channels()) {
    rows.append(py::make_tuple(channel.name, channel.Shape(body), channel.unit, channel.help,
                               kSources[static_cast<int>(channel.source)]));
  }
  return rows;
}

void BindSelfModel(py::module_& module) {
  py::class_<sim::SelfModel>(module, "SelfModel")
      .def(py::init([](std::shared_ptr<const body::Body> body, const Array& packed) {
        return sim::SelfModel(std::move(body),
                              {packed.data(), static_cast<std::size_t>(packed.size())});
      }))
      .def_static("packed_size", &sim::SelfModel::PackedSize)
      .def("mass", &sim::SelfModel::mass)
      .def("mass_matrix", &sim::SelfModel::MassMatrix)
      .def("bias", &sim::SelfModel::Bias)
      .def("actuation", &sim::SelfModel::Actuation)
      .def("passive_torque", &sim::SelfModel::PassiveTorque)
      .def("jacobian", &sim::SelfModel::Jacobian)
      .def("capacity", &sim::SelfModel::Capacity)
      .def("excitation_for", &sim::SelfModel::ExcitationFor);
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
      .def("inject_hidden_wrench", CharacterMethod(+[](world::World& w, int i, const Vec6& x) {
             w.InjectHiddenWrench(i, x);
           }))
      .def("inject_hidden_spring",
           CharacterMethod(+[](world::World& w, int i, int axis, double stiffness) {
             Require(axis >= 0 && axis < w.BodyOf(i).skeleton.axis_count(),
                     "there is no such axis");
             w.InjectHiddenSpring(i, axis, stiffness);
           }));
}

}  // namespace thew::python
