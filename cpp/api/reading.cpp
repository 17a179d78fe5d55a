// What a game reads off a simulation.
#include <algorithm>

#include "api/core.h"
#include "sim/channels.h"
#include "sim/prop_channels.h"
#include "sim/queries.h"

namespace thew::game {
namespace {

Vec3 ColourOf(const physics::Material& material) {
  return {material.red, material.green, material.blue};
}

}  // namespace

void Simulation::Read(int id, std::string_view channel, std::vector<double>& values) const {
  const world::World& world = core_->simulation.world();
  if (const int index = world.scene().Find(id); index >= 0) {
    const sim::Channel& found =
        sim::Channels()[Choose(channel, sim::Channels(), "channel", &sim::Channel::name)];
    const sim::View view(world, index);
    values.resize(found.Size(view.body));
    return found.Read(view, values);
  }
  sim::ReadThing(world, id, core_->frame);
  const int prop = world.scene().FindProp(id);
  const auto cut = [&](const auto& columns) {
    const auto own = columns.begin() + Choose(channel, columns, "channel", &sim::Column::name);
    auto first = core_->frame.begin();
    std::for_each(columns.begin(), own, [&](const sim::Column& before) { first += before.size(); });
    values.assign(first, first + own->size());
  };
  prop >= 0 ? cut(sim::PropColumns(*world.scene().props[prop].rigid)) : cut(sim::JointColumns());
}

std::vector<Segment> Simulation::Segments(int id) const {
  std::vector<Segment> segments;
  for (const physics::Link& link : core_->BodyOf(id).skeleton.links) {
    Segment& segment = segments.emplace_back(Segment{.name = link.name});
    for (const physics::Shape& shape : link.shapes) {
      const bool is_box = shape.kind == physics::Shape::Kind::kBox;
      segment.shapes.push_back({.kind = is_box ? Shape::Kind::kBox : Shape::Kind::kCapsule,
                                .from = Outward(shape.from - link.com),
                                .to = Outward(shape.to - link.com),
                                .radius = shape.radius,
                                .colour = Outward(shape.colour)});
    }
  }
  return segments;
}

std::vector<Plate> Simulation::Plates(int id) const {
  const body::Body& body = core_->BodyOf(id);
  std::vector<Plate> plates;
  for (int i = 0; i < body.plate_count(); ++i) {
    const physics::Plate& own = body.armour->plating.plates[i];
    Plate& plate = plates.emplace_back(
        Plate{.name = own.name, .thickness = own.thickness, .colour = ColourOf(own.material)});
    for (const physics::Facet& facet : own.facets)
      std::ranges::transform(facet.corners, plate.facets.emplace_back().begin(), Outward);
  }
  return plates;
}

std::vector<Piece> Simulation::Pieces(int prop) const {
  const world::Scene& scene = core_->simulation.world().scene();
  Require(scene.FindProp(prop) >= 0, "this prop is no longer in the simulation");
  std::vector<Piece> pieces;
  for (const physics::Piece& own : scene.props[scene.FindProp(prop)].rigid->pieces) {
    Piece& piece = pieces.emplace_back(Piece{
        .kind = static_cast<Piece::Kind>(own.kind),
        .size = Outward(own.size),
        .position = Outward(own.position),
        .orientation = {own.rotation.w(), own.rotation.x(), own.rotation.y(), own.rotation.z()},
        .colour = ColourOf(own.material)});
    std::ranges::transform(own.vertices, std::back_inserter(piece.vertices), Outward);
  }
  return pieces;
}

std::vector<std::string> Simulation::JointNames(int id) const {
  const Names names = NamesOf(core_->BodyOf(id).skeleton.axes, &physics::Axis::name);
  return {names.begin(), names.end()};
}

std::vector<std::string> Simulation::MuscleNames(int id) const {
  return core_->BodyOf(id).muscle_names;
}

double Simulation::Level(const Vec3& point) const {
  return sim::LevelUnder(*core_->simulation.world().scene().environment.terrain, Inward(point),
                         time());
}

std::optional<RayHit> Simulation::Raycast(const Vec3& origin, const Vec3& towards, double distance,
                                          const std::vector<std::string>& ignore) const {
  const auto hit =
      sim::CastRay(core_->simulation.world(), Inward(origin), Inward(towards), distance, ignore);
  if (!hit) return std::nullopt;
  return RayHit{hit->name, Outward(hit->point), Outward(hit->normal), hit->distance, hit->plate};
}

std::vector<std::string> Simulation::OverlapSphere(const Vec3& centre, double radius,
                                                   const std::vector<std::string>& ignore) const {
  return sim::NamesInSphere(core_->simulation.world(), Inward(centre), radius, ignore);
}

}  // namespace thew::game
