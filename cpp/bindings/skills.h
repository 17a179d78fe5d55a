// What the bindings of skills and of practice share.
#pragma once

#include "bindings/bindings.h"
#include "planning/skill_file.h"

namespace thew::python {

/// pybind11 has no holder of a constant.
struct HeldSkill {
  std::shared_ptr<const planning::Skill> skill;

  [[nodiscard]] const planning::SkillSpec& spec() const { return skill->spec(); }
};

inline py::bytes BytesOf(planning::Tensors tensors, const std::string& notes) {
  if (!notes.empty()) tensors.texts["notes"] = notes;
  return planning::Packed(tensors);
}

}  // namespace thew::python
