#include "world/flat_state.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <span>
#include <unordered_map>
#include <utility>

#include "base/digest.h"
#include "planning/skill.h"

namespace thew::world {
namespace {

class Writer : public Archive {
 public:
  explicit Writer(FlatState& flat) : flat_(flat) {}

 protected:
  void Numbers(std::string_view name, std::span<double> values) override {
    flat_.Append(FullName(name), values);
  }

 private:
  FlatState& flat_;
};

class FlatReader : public Archive {
 public:
  FlatReader(const FlatState& flat, bool with_memory) : flat_(flat), with_memory_(with_memory) {
    fields_.reserve(flat.names.size());
    EachField(flat, [&](const std::string&, std::span<const double> values) {
      fields_.push_back(values);
    });
  }

  [[nodiscard]] bool WantsControllerMemory() const override { return with_memory_; }

 protected:
  void Numbers(std::string_view name, std::span<double> values) override {
    const std::string full_name = FullName(name);
    const std::optional<std::size_t> field = Find(full_name);
    // The build that wrote it did not have this field, which therefore keeps its default.
    if (!field && !with_memory_) return;
    Require(field.has_value(), "snapshot: ", full_name, " is missing");
    const std::span<const double> stored = fields_[*field];
    next_ = *field + 1;
    Require(stored.size() == values.size(), "snapshot: ", full_name, " has ", stored.size(),
            " numbers, not ", values.size());
    Require(std::ranges::all_of(stored, [](double x) { return std::isfinite(x); }),
            "snapshot: ", full_name, " is not finite");
    std::ranges::copy(stored, values.begin());
  }

 private:
  /// The build that wrote the fields asks for them in their order, and needs no index.
  std::optional<std::size_t> Find(std::string_view name) {
    const std::vector<std::string>& names = flat_.names;
    if (next_ < names.size() && names[next_] == name) return next_;
    if (next_ == 0 && with_memory_) {
      const auto first = std::ranges::find(names, name);
      if (first != names.end()) return first - names.begin();
    }
    if (index_.empty()) {
      for (std::size_t i = 0; i < names.size(); ++i) index_[names[i]] = i;
    }
    const auto found = index_.find(name);
    return found != index_.end() ? std::optional(found->second) : std::nullopt;
  }

  const FlatState& flat_;
  bool with_memory_;
  std::vector<std::span<const double>> fields_;
  std::size_t next_ = 0;
  std::unordered_map<std::string_view, std::size_t> index_;
};

void CheckParties(const Scene& scene, const std::array<Party, 2>& parties) {
  for (const Party& party : parties) {
    if (party.id == Party::kNobody) continue;
    int links = 0;
    if (const int i = scene.Find(party.id); i >= 0)
      links = scene.characters[i].body->skeleton.link_count();
    if (const int i = scene.FindProp(party.id); i >= 0) links = scene.props[i].rigid->body_count();
    Require(party.link < links, "snapshot: it tells of a contact with a body that does not exist");
  }
}

void CheckFacet(const Scene& scene, const Party& party, int facet) {
  const int index = scene.Find(party.id);
  if (index < 0 || party.part < 0) return;
  const body::Body& body = *scene.characters[index].body;
  Require(party.part < body.plate_count() &&
              facet < std::ssize(body.armour->plating.plates[party.part].facets),
          "snapshot: it tells of a contact with a plate that does not exist");
}

void CheckHands(const Scene& scene, const CharacterState& character) {
  for (const int side : {kLeft, kRight}) {
    const equipment::Hand& hand = character.hands[side];
    const equipment::Hand& other = character.hands[1 - side];
    const int prop = scene.FindProp(hand.prop);
    const bool loose =
        prop >= 0 && scene.props[prop].rigid->mobility == physics::Rigid::Mobility::kDynamic;
    const bool helps = hand.role != equipment::Hand::Role::kHelps ||
                       (other.role == equipment::Hand::Role::kLeads && other.prop == hand.prop);
    Require((loose && helps) || (hand.prop == equipment::Hand::kNothing && !hand.closed()),
            "snapshot: a hand holds what it cannot");
  }
  if (character.exchange.block) CheckParties(scene, character.exchange.block->parties);
  if (character.exchange.pass) CheckParties(scene, character.exchange.pass->parties);
}

}  // namespace

void EachField(const FlatState& flat,
               const std::function<void(const std::string&, std::span<const double>)>& visit) {
  Require(flat.names.size() == flat.sizes.size(), "snapshot: its names and sizes do not match");
  std::span<const double> rest = flat.values;
  for (std::size_t i = 0; i < flat.names.size(); ++i) {
    const int size = flat.sizes[i];
    Require(size >= 0 && size <= std::ssize(rest), "snapshot: it ends inside ", flat.names[i]);
    visit(flat.names[i], rest.first(size));
    rest = rest.subspan(size);
  }
}

FlatState Flatten(const Scene& scene, WorldState state) {
  FlatState flat;
  Writer writer(flat);
  state.Visit(writer, scene);
  return flat;
}

void WriteFields(FlatState& flat, const Visitor& visit) {
  Writer writer(flat);
  visit(writer);
}

void ReadFields(const FlatState& flat, const Visitor& visit) {
  FlatReader reader(flat, true);
  visit(reader);
}

WorldState BlankState(const Scene& scene) {
  WorldState state;
  for (const Character& character : scene.characters)
    state.characters.emplace_back(*character.body);
  for (const Prop& prop : scene.props) {
    const Vector dofs = Vector::Zero(prop.rigid->dof_count);
    state.props.push_back({.motion = {Vector::Zero(prop.rigid->position_count), dofs, dofs}});
    if (prop.rigid->attachment) state.props.back().motion.inner = prop.rigid->attachment->inner;
  }
  state.ties.resize(scene.joints.size());
  return state;
}

void CheckState(const Scene& scene, const WorldState& state) {
  for (std::size_t i = 0; i < state.characters.size(); ++i) {
    state.characters[i].gains.Check("snapshot");
    for (const control::Intent& intent : state.characters[i].intents.slots()) {
      if (intent) intent.Check();
    }
    for (const auto& skill : state.characters[i].skills) skill->For(*scene.characters[i].body);
    for (const control::Objective& objective : state.characters[i].objectives)
      objective.Check(*scene.characters[i].body);
    for (const Push& push : state.characters[i].pushes) {
      Require(push.link < scene.characters[i].body->skeleton.link_count(),
              "snapshot: a push is on a segment that does not exist");
    }
    CheckHands(scene, state.characters[i]);
    Require(state.characters[i].darkfire.spent >= 0.0,
            "snapshot: more darkfire is left than there was");
    if (const auto& armour = scene.characters[i].body->armour)
      state.characters[i].armour.Check(armour->plating);
  }
  for (const ContactPair& pair : state.pairs) {
    CheckParties(scene, pair.parties);
    for (const int side : {0, 1}) CheckFacet(scene, pair.parties[side], pair.facets[side]);
  }
}

WorldState Unflatten(const Scene& scene, const FlatState& flat, bool with_memory) {
  WorldState state = BlankState(scene);
  FlatReader reader(flat, with_memory);
  state.Visit(reader, scene);
  for (CharacterState& character : state.characters)
    control::HoldSkills(character.intents.slots(), character.skills);
  CheckState(scene, state);
  return state;
}

std::uint64_t Hash(const FlatState& flat) {
  std::uint64_t hash = kEmptyDigest;
  for (const std::string& name : flat.names) hash = Digest(std::as_bytes(std::span(name)), hash);
  return Digest(std::as_bytes(std::span(flat.values)), hash);
}

}  // namespace thew::world
