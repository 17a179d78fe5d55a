#include "sim/definitions.h"

#include <algorithm>
#include <utility>

#include "base/names.h"

namespace thew::sim {
namespace {

struct Census {
  std::string_view one;
  std::string_view several;
  int most;
};

constexpr std::array<Census, 2> kCensus{
    {{"character", "characters", 1000}, {"prop or a joint", "props and joints", 5000}}};

}  // namespace

void Enlist(int id, const CharacterDef& character, world::Scene& scene) {
  scene.characters.push_back({id, character.name, character.body});
}

void Enlist(int id, const ThingDef& thing, world::Scene& scene) {
  if (const auto* prop = std::get_if<PropDef>(&thing))
    return scene.props.push_back({id, prop->name, prop->rigid, prop->hilt});
  auto [name, ends, tie] = std::get<JointDef>(thing);
  for (const int end : {0, 1}) {
    tie.props[end] =
        ends[end].empty()
            ? physics::Tie::kWorld
            : scene.props[Choose(ends[end], scene.props, "prop", &world::Prop::name)].id;
  }
  scene.joints.push_back({id, name, tie});
}

void NameRegister::Enter(Sort sort, const std::string& name) {
  const Census& census = kCensus[static_cast<int>(sort)];
  int& count = counts_[static_cast<int>(sort)];
  const std::string key = Fold(name);
  if (taken_.contains(key)) throw std::invalid_argument("there is already a " + taken_[key]);
  // Equipment comes and goes with its character.
  const int more = name.find('/') == std::string::npos ? 1 : 0;
  Require(count + more <= census.most, "a scene holds at most ", census.most, " ", census.several);
  taken_[key] = Text(census.one, " named ", Quoted(name));
  count += more;
}

SceneDef::SceneDef(world::Environment environment, const SurfaceDef& ground)
    : environment_(std::move(environment)), surfaces_{ground} {
  environment_.terrain =
      std::make_shared<physics::Terrain>(std::vector{ground.surface}, environment_.slope);
  world::Scene{.environment = environment_}.Check();
}

void SceneDef::AddTerrain(std::span<const TerrainDef> pieces) {
  const physics::Terrain old = environment_.terrain->With({});
  std::vector<SurfaceDef> surfaces = surfaces_;
  std::vector<physics::GroundPatch> patches = old.patches();
  std::vector<physics::IndexedSolid> solids = old.solids();
  for (const TerrainDef& piece : pieces) {
    const SurfaceDef own = piece.surface.value_or(surfaces.front());
    const auto index = static_cast<int>(
        std::ranges::find(surfaces, own.surface, &SurfaceDef::surface) - surfaces.begin());
    if (index == std::ssize(surfaces)) surfaces.push_back(own);
    if (piece.patch) patches.push_back({*piece.patch, index});
    for (const physics::IndexedSolid& solid : piece.solids)
      solids.emplace_back(solid).SetSurface(index);
  }
  std::vector<physics::Surface> plain(surfaces.size());
  std::ranges::transform(surfaces, plain.begin(), &SurfaceDef::surface);
  environment_.terrain = std::make_shared<physics::Terrain>(
      physics::Terrain(std::move(plain), environment_.slope, std::move(patches), std::move(solids))
          .With(environment_.terrain->sceneries()));
  surfaces_ = std::move(surfaces);
}

void SceneDef::Add(std::shared_ptr<const CharacterDef> character) {
  names_.Enter(NameRegister::Sort::kCharacter, character->name);
  characters_.push_back(std::move(character));
}

void SceneDef::Add(const ThingDef& thing) {
  std::shared_ptr<const physics::Terrain> terrain = environment_.terrain;
  const auto* prop = std::get_if<PropDef>(&thing);
  if (prop != nullptr && prop->rigid->attachment &&
      !prop->rigid->attachment->scenery->solids.empty()) {
    physics::Sceneries sceneries = terrain->sceneries();
    sceneries.push_back(prop->rigid->attachment->scenery);
    terrain = std::make_shared<physics::Terrain>(terrain->With(std::move(sceneries)));
  }
  names_.Enter(NameRegister::Sort::kThing,
               prop != nullptr ? prop->name : std::get<JointDef>(thing).name);
  environment_.terrain = std::move(terrain);
  things_.push_back(thing);
}

std::vector<std::string> SceneDef::SurfaceNames() const {
  std::vector<std::string> names(surfaces_.size());
  std::ranges::transform(surfaces_, names.begin(), &SurfaceDef::name);
  return names;
}

}  // namespace thew::sim
