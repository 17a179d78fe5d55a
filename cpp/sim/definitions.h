// A scene as it is defined, before any of it is in a simulation. `io/` reads these from tables.
#pragma once

#include <array>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "world/start.h"

namespace thew::sim {

struct SurfaceDef {
  std::string name;  ///< Events give it.
  physics::Surface surface;
};

/// A piece of terrain: some solids, or a patch of the ground.
struct TerrainDef {
  std::optional<SurfaceDef> surface;  ///< With none it has the ground's.
  std::vector<physics::IndexedSolid> solids;
  std::optional<Eigen::AlignedBox2d> patch;
};

struct PropDef {
  std::string name;
  std::shared_ptr<const physics::Rigid> rigid;
  std::shared_ptr<const equipment::Hilt> hilt;  ///< Null unless it is a weapon or a shield.
  Vec3 velocity = Vec3::Zero();
  Vec3 spin = Vec3::Zero();
};

struct JointDef {
  std::string name;
  std::array<std::string, 2> ends;  ///< The names of props. An empty one is the world.
  physics::Tie tie;                 ///< Its own ends are set as it joins a scene.
};

using ThingDef = std::variant<PropDef, JointDef>;

/// The damage that a suit comes with, as `ArmourState` and `PlateState` hold it.
struct SuitCondition {
  Matrix plates;
  Vector dents;
};

struct CharacterDef {
  std::string name;
  std::shared_ptr<const body::Body> body;  ///< In its armour.
  world::Start start;
  std::array<std::optional<PropDef>, 2> equipment;  ///< For each hand. Each has a hilt.
  std::optional<SuitCondition> condition;
};

// Each appends one, with this id, to a scene. A character comes without its equipment.
void Enlist(int id, const CharacterDef& character, world::Scene& scene);
void Enlist(int id, const ThingDef& thing, world::Scene& scene);

/// The names that are taken, and the limits on their number.
class NameRegister {
 public:
  enum class Sort : std::uint8_t { kCharacter, kThing };

  /// @throws std::invalid_argument if the name is taken, or there would be too many.
  void Enter(Sort sort, const std::string& name);

 private:
  std::map<std::string, std::string> taken_;  ///< What each is, by its folded name.
  std::array<int, 2> counts_{};
};

/// Each change either succeeds, or throws std::invalid_argument and leaves it as it was.
class SceneDef {
 public:
  /// @param environment Its terrain is not read.
  SceneDef(world::Environment environment, const SurfaceDef& ground);

  /// A later patch covers an earlier one.
  void AddTerrain(std::span<const TerrainDef> pieces);
  void Add(std::shared_ptr<const CharacterDef> character);
  void Add(const ThingDef& thing);

  /// Its terrain has the worlds of the attached models in it.
  [[nodiscard]] const world::Environment& environment() const { return environment_; }
  /// In the order of the terrain's own surfaces.
  [[nodiscard]] std::vector<std::string> SurfaceNames() const;
  [[nodiscard]] const std::vector<std::shared_ptr<const CharacterDef>>& characters() const {
    return characters_;
  }
  [[nodiscard]] const std::vector<ThingDef>& things() const { return things_; }

 private:
  world::Environment environment_;
  std::vector<SurfaceDef> surfaces_;
  std::vector<std::shared_ptr<const CharacterDef>> characters_;
  std::vector<ThingDef> things_;
  NameRegister names_;
};

}  // namespace thew::sim
