#include "sim/naming.h"

#include <algorithm>
#include <array>
#include <utility>

namespace thew::sim {
namespace {

/// Before and after the first slash.
std::pair<std::string_view, std::optional<std::string_view>> SplitAtSlash(std::string_view name) {
  const std::size_t slash = name.find('/');
  if (slash == std::string_view::npos) return {name, std::nullopt};
  return {name.substr(0, slash), name.substr(slash + 1)};
}

control::Target SegmentTarget(const world::Character& character,
                              std::optional<std::string_view> segment) {
  return {.character = character.id,
          .link = segment ? SegmentNamed(*character.body, *segment) : character.body->chest};
}

/// From its centre of mass, in its own axes.
Vec3 PlaceOfPart(const physics::Rigid& rigid, std::string_view name) {
  const Names names = NamesOf(rigid.pieces, &physics::Piece::name) + Names{"tip"};
  const int part = Choose(name, names, "part");
  if (part == std::ssize(rigid.pieces))
    return rigid.Extent(Vec3::UnitX()) * Vec3::UnitX() - rigid.com;
  Vec3 middle;
  for (int k = 0; k < 3; ++k) {
    const physics::Piece& piece = rigid.pieces[part];
    middle[k] = 0.5 * (piece.Extent(Vec3::Unit(k)) - piece.Extent(-Vec3::Unit(k)));
  }
  return middle - rigid.com;
}

}  // namespace

BodyName NameOf(const world::Scene& scene, int id, int link) {
  if (id == world::Party::kNobody) return {link != 0 ? "fallen plate" : "terrain"};
  if (const int i = scene.Find(id); i >= 0)
    return {scene.characters[i].name, scene.characters[i].body->skeleton.links.at(link).name};
  if (const int i = scene.FindProp(id); i >= 0) {
    const world::Prop& prop = scene.props[i];
    const auto& model = prop.rigid->attachment;
    if (!model || model->bodies.empty()) return {prop.name};
    return {prop.name, model->bodies.at(link)};
  }
  return {scene.joints.at(scene.FindJoint(id)).name};
}

BodyName NameOf(const world::Scene& scene, const physics::LinkId& link) {
  if (link.is_ground()) return NameOf(scene, world::Party::kNobody, link.shed_by >= 0 ? 1 : 0);
  return NameOf(scene, link.prop >= 0 ? scene.props[link.prop].id : scene.characters[link.tree].id,
                link.link);
}

std::string_view PartName(const world::Scene& scene, int id, int part) {
  static constexpr auto kWords =
      std::to_array<std::string_view>({"segment", "edge", "point", "flat", "terrain", "plate"});
  if (part < 0) return kWords.at(world::Party::kSegment - part);
  if (const int i = scene.Find(id); i >= 0)
    return scene.characters[i].body->armour->plating.plates.at(part).name;
  const std::vector<physics::Piece>& pieces = scene.props.at(scene.FindProp(id)).rigid->pieces;
  return part < std::ssize(pieces) ? std::string_view(pieces[part].name) : "body";
}

int IdNamed(const world::Scene& scene, std::string_view name) {
  std::vector<int> ids;
  Names names;
  const auto list = [&](const auto& parts) {
    for (const auto& part : parts) {
      ids.push_back(part.id);
      names.emplace_back(part.name);
    }
  };
  list(scene.characters);
  list(scene.props);
  list(scene.joints);
  return ids[Choose(name, names, scene.props.empty() ? "character" : "character, prop or joint")];
}

int CharacterNamed(const world::Scene& scene, std::string_view name) {
  return scene.characters[Choose(name, scene.characters, "character", &world::Character::name)].id;
}

int SegmentNamed(const body::Body& body, std::string_view name) {
  return Choose(name, body.skeleton.links, "segment", &physics::Link::name);
}

control::Target TargetNamed(const world::Scene& scene, std::string_view name) {
  const auto prop = std::ranges::find(scene.props, name, &world::Prop::name);
  if (prop != scene.props.end()) return {.character = prop->id};
  const auto [owner, part] = SplitAtSlash(name);
  const auto character = std::ranges::find(scene.characters, owner, &world::Character::name);
  if (character != scene.characters.end() &&
      (!part ||
       std::ranges::count(character->body->skeleton.links, *part, &physics::Link::name) > 0)) {
    return SegmentTarget(*character, part);
  }

  const Names props = NamesOf(scene.props, &world::Prop::name);
  if (const int i = FindName(name, props); i >= 0) return {.character = scene.props[i].id};
  const int i = Choose(owner, NamesOf(scene.characters, &world::Character::name) + props,
                       props.empty() ? "character" : "character or prop");
  if (i < std::ssize(scene.characters)) return SegmentTarget(scene.characters[i], part);
  const world::Prop& model = scene.props[i - scene.characters.size()];
  const Names bodies = model.rigid->attachment ? NamesOf(model.rigid->attachment->bodies) : Names{};
  return {.character = model.id, .link = Choose(part.value_or(""), bodies, "body")};
}

std::vector<int> MusclesNamed(const body::Body& body, std::string_view name) {
  const int axes = body.skeleton.axis_count();
  const int found =
      Choose(name, NamesOf(body.skeleton.axes, &physics::Axis::name) + NamesOf(body.muscle_names),
             "joint or muscle");
  if (found < axes) return {body::RaisingMuscle(found), body::LoweringMuscle(found)};
  return {found - axes};
}

void SetSubject(const world::World& world, int index, std::string_view name,
                control::Objective& objective) {
  const std::vector<physics::Link>& links = world.BodyOf(index).skeleton.links;
  const auto [owner, part] = SplitAtSlash(name);
  auto found =
      static_cast<int>(std::ranges::find(links, name, &physics::Link::name) - links.begin());
  if (found == std::ssize(links) && owner != "weapon")
    found =
        Choose(owner, NamesOf(links, &physics::Link::name) + Names{"weapon", "shield"}, "segment");
  if (found < std::ssize(links)) {
    Require(!part, "a segment has no parts, so there is no ", name);
    objective.part = found;
    return;
  }
  objective.subject = found == std::ssize(links) ? control::Objective::Subject::kWeapon
                                                 : control::Objective::Subject::kShield;
  if (!part) return;
  const std::optional<int> side = control::HandWith(world.Perceive(index).held, objective.subject);
  if (!side) return;  // It then does nothing.
  const int prop = world.scene().FindProp(world.state().characters[index].hands[*side].prop);
  objective.point += PlaceOfPart(*world.scene().props[prop].rigid, *part);
}

}  // namespace thew::sim
