#include "control/ability.h"

namespace thew::control {

#define THEW_ABILITY(name) Ability Describe##name();
#include "control/abilities/list.inc"
#undef THEW_ABILITY

namespace {

constexpr std::size_t kBlockSize = 16;

/// Where each ability's memory begins, in blocks, and then where the last ends.
const std::vector<std::size_t>& FirstBlocks() {
  static const std::vector<std::size_t> firsts = [] {
    std::vector<std::size_t> all{0};
    for (const Ability& ability : Abilities())
      all.push_back(all.back() + (ability.memory_size + kBlockSize - 1) / kBlockSize);
    return all;
  }();
  return firsts;
}

}  // namespace

std::span<const Ability> Abilities() {
  static const std::vector<Ability> abilities = [] {
    std::vector<Ability> all;
#define THEW_ABILITY(own) all.emplace_back(Describe##own()).name = #own;
#include "control/abilities/list.inc"
#undef THEW_ABILITY
    return all;
  }();
  return abilities;
}

AbilityMemories::AbilityMemories() : blocks_(FirstBlocks().back()) { Forget(); }

std::byte* AbilityMemories::operator[](int ability) {
  return reinterpret_cast<std::byte*>(blocks_.data() + FirstBlocks()[ability]);
}

void AbilityMemories::Forget() {
  for (int i = 0; i < std::ssize(Abilities()); ++i) {
    if (Abilities()[i].forget != nullptr) Abilities()[i].forget((*this)[i]);
  }
}

void AbilityMemories::Visit(Archive& archive) {
  struct One {
    const Ability& ability;
    std::byte* memory;
    void Visit(Archive& archive) const { ability.visit(memory, archive); }
  };
  for (int i = 0; i < std::ssize(Abilities()); ++i) {
    One one{Abilities()[i], (*this)[i]};
    if (one.ability.visit != nullptr) archive.Group(one.ability.name, one);
  }
}

}  // namespace thew::control
