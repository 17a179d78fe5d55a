// The bytes of a `.skill` file. `docs/files.md` gives the format, which is that of safetensors.
#pragma once

#include <map>
#include <string>
#include <string_view>

#include "planning/skill.h"

namespace thew::planning {

struct Tensors {
  /// @throws std::invalid_argument if it is missing, or has another shape. -1 stands for any size.
  [[nodiscard]] const Rows& Get(const std::string& name, Eigen::Index rows,
                                Eigen::Index columns) const;
  /// Empty if it is missing.
  [[nodiscard]] std::string TextOf(const std::string& name) const {
    return texts.contains(name) ? texts.at(name) : "";
  }

  std::map<std::string, Rows> matrices;
  std::map<std::string, std::string> texts;
};

std::string Packed(const Tensors& tensors);
Tensors TensorsOf(const SkillSpec& spec);
void PutNetwork(const std::string& name, const Network& network, Tensors& tensors);

// Each of these throws std::invalid_argument that says what is wrong.
Tensors Unpacked(std::string_view bytes);
SkillSpec SpecIn(const Tensors& tensors);
Network NetworkIn(const Tensors& tensors, const std::string& name, int inputs);

/// Over all that it holds so far.
void Seal(Tensors& tensors);
/// @param sealed The names of what `Seal` was given. A matrix's need only start so.
void CheckSeal(const Tensors& tensors, std::initializer_list<std::string_view> sealed);

}  // namespace thew::planning
