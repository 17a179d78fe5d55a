#include "physics/compiler.h"

#include <algorithm>
#include <array>
#include <mutex>
#include <unordered_map>
#include <utility>
#include <vector>

#include "physics/errors.h"
#include "physics/harness_mjcf.h"
#include "physics/mjcf.h"
#include "physics/prop_mjcf.h"

namespace thew {
namespace {

[[noreturn]] void ThrowRefusal(const char* cause) {
  throw SimulationError(Text("MuJoCo refused the model: ", cause));
}

/// Does by name what MuJoCo's filter of parents would have done.
void ExcludeParents(mjSpec& spec) {
  const ModelPointer model = Compile(spec);
  std::vector<std::string> names(model->nbody);
  for (mjsElement* each = mjs_firstElement(&spec, mjOBJ_BODY); each != nullptr;
       each = mjs_nextElement(&spec, each)) {
    const int id = mjs_getId(each);
    const char* name = mj_id2name(model.get(), mjOBJ_BODY, id);
    names[id] = name != nullptr ? name : InnerName("body", id);
    if (name == nullptr) mjs_setName(each, names[id].c_str());
  }
  for (int child = 1; child < model->nbody; ++child) {
    const int above = model->body_weldid[model->body_parentid[model->body_weldid[child]]];
    for (int other = 1; above != 0 && other < model->nbody; ++other) {
      if (model->body_weldid[other] != above) continue;
      const mjsExclude* exclude = mjs_addExclude(&spec);
      mjs_setString(exclude->bodyname1, names[other].c_str());
      mjs_setString(exclude->bodyname2, names[child].c_str());
    }
  }
}

void Attach(const Model::Prop& prop, bool among_plates, mjSpec& whole) {
  const SpecPointer part = Parse(prop.rigid->mjcf);
  if (among_plates) ExcludeParents(*part);
  // Its bodies are in the layer "props", and its world's geoms are terrain.
  const mjsBody* ground = mjs_findBody(part.get(), "world");
  for (mjsElement* each = mjs_firstElement(part.get(), mjOBJ_GEOM); each != nullptr;
       each = mjs_nextElement(part.get(), each)) {
    mjsGeom* geom = mjs_asGeom(each);
    if ((geom->contype | geom->conaffinity) == 0) continue;
    geom->contype |= mjs_getParent(each) == ground ? kTerrainBit : kAttachedBit;
  }
  while (mjsElement* key = mjs_firstElement(part.get(), mjOBJ_KEY)) mjs_delete(part.get(), key);
  mjsFrame* frame = mjs_addFrame(mjs_findBody(&whole, "world"), nullptr);
  Vec3::Map(frame->pos) = prop.rigid->origin;
  frame->quat[0] = prop.rigid->rotation.w();
  Vec3::Map(frame->quat + 1) = prop.rigid->rotation.vec();
  mjs_setDeepCopy(&whole, 1);
  if (mjs_attach(frame->element, part->element, (prop.name + "/").c_str(), "") == nullptr) {
    ThrowRefusal(mjs_getError(&whole));
  }
}

std::string TextOf(const mjSpec& spec, std::size_t guess) {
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
    if (IsAttached(prop)) Attach(prop, HasPlates(model), *spec);
  }
  ModelPointer compiled = Compile(*spec);
  return std::make_shared<Compiled>(Compiled{TextOf(*spec, 2 * mjcf.size()), std::move(compiled)});
}

}  // namespace

SpecPointer Parse(const std::string& mjcf) {
  std::array<char, 1024> error{};
  SpecPointer spec(mj_parseXMLString(mjcf.c_str(), nullptr, error.data(), error.size()),
                   mj_deleteSpec);
  if (!spec) ThrowRefusal(error.data());
  return spec;
}

ModelPointer Compile(mjSpec& spec) {
  ModelPointer model(mj_compile(&spec, nullptr), mj_deleteModel);
  if (!model) ThrowRefusal(mjs_getError(&spec));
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

}  // namespace thew
