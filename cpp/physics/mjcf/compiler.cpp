#include "physics/mjcf/compiler.h"

#include <algorithm>
#include <array>
#include <mutex>
#include <unordered_map>
#include <utility>
#include <vector>

#include "base/errors.h"
#include "physics/mjcf/bvh.h"
#include "physics/mjcf/model_mjcf.h"
#include "physics/mjcf/plate_mjcf.h"
#include "physics/mjcf/prop_mjcf.h"

namespace thew::physics {
namespace {

std::string TextOf(const mjSpec& spec, std::size_t guess) {
  const QuietMujoco hush;
  std::array<char, 1024> error{};
  std::string text(guess, '\0');
  for (int attempt = 0; attempt < 2; ++attempt) {
    const int needed = mj_saveXMLString(&spec, text.data(), static_cast<int>(text.size()),
                                        error.data(), error.size());
    if (needed == 0) return text.substr(0, text.find('\0'));
    text.resize(std::max(needed, 0) + 1);
  }
  ThrowRefusal(error.data());
}

/// The compiled models that are in use, by a hash of their text.
class Shelf {
 public:
  std::shared_ptr<const Compiled> Find(const std::string& mjcf) {
    const std::scoped_lock lock(mutex_);
    const auto found = models_.find(std::hash<std::string>{}(mjcf));
    std::shared_ptr<const Compiled> compiled =
        found != models_.end() ? found->second.lock() : nullptr;
    return compiled && compiled->mjcf == mjcf ? compiled : nullptr;
  }

  void Add(const std::shared_ptr<const Compiled>& compiled) {
    const std::scoped_lock lock(mutex_);
    std::erase_if(models_, [](const auto& entry) { return entry.second.expired(); });
    models_[std::hash<std::string>{}(compiled->mjcf)] = compiled;
  }

 private:
  std::mutex mutex_;
  std::unordered_map<std::size_t, std::weak_ptr<const Compiled>> models_;
};

bool IsAttached(const Model::Prop& prop) {
  return prop.rigid->mobility == Rigid::Mobility::kAttached;
}

std::shared_ptr<const Compiled> CompileAttached(const Model& model, const std::string& mjcf) {
  const SpecPointer spec = Parse(mjcf);
  for (const Model::Prop& prop : model.props) {
    if (!IsAttached(prop)) continue;
    Attach(prop.name, prop.rigid->mjcf, prop.rigid->place(), HasPlates(model), *spec);
    // A floor of its own that lies in the ground takes the ground's place.
    const Plane& ground = model.terrain->ground();
    for (const Plane& floor : prop.rigid->attachment->floors) {
      mjsGeom* plane = mjs_asGeom(mjs_findElement(spec.get(), mjOBJ_GEOM, "ground"));
      if (plane != nullptr &&
          std::abs(ground.HeightOf(floor.point)) + (floor.rise - ground.rise).norm() < 1e-9) {
        plane->contype = 0;
        plane->group = mjNGROUP - 1;
      }
    }
  }
  ModelPointer compiled = Compile(*spec);
  return std::make_shared<Compiled>(Compiled{TextOf(*spec, 2 * mjcf.size()), std::move(compiled)});
}

}  // namespace

void ThrowRefusal(const char* cause) {
  throw SimulationError(Text("MuJoCo refused the model: ", cause));
}

SpecPointer Parse(const std::string& mjcf) {
  const QuietMujoco hush;
  std::array<char, 1024> error{};
  SpecPointer spec(mj_parseXMLString(mjcf.c_str(), nullptr, error.data(), error.size()),
                   mj_deleteSpec);
  if (!spec) ThrowRefusal(error.data());
  return spec;
}

ModelPointer Compile(mjSpec& spec) {
  const QuietMujoco hush;
  ModelPointer model(mj_compile(&spec, nullptr), mj_deleteModel);
  if (!model) ThrowRefusal(mjs_getError(&spec));
  RebuildHierarchies(*model);
  return model;
}

std::shared_ptr<const Compiled> Compile(const Model& model) {
  // It is never destroyed, since a thread may still be compiling as the process exits.
  static Shelf& shelf = *new Shelf;
  std::string mjcf = WriteMjcf(model);
  if (std::ranges::any_of(model.props, IsAttached)) return CompileAttached(model, mjcf);
  if (std::shared_ptr<const Compiled> found = shelf.Find(mjcf)) return found;
  ModelPointer fresh = Compile(*Parse(mjcf));
  const auto compiled = std::make_shared<Compiled>(Compiled{std::move(mjcf), std::move(fresh)});
  shelf.Add(compiled);
  return compiled;
}

}  // namespace thew::physics
