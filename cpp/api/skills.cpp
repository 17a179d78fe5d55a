// A game's skills and costs.
#include "api/core.h"
#include "io/limits.h"
#include "planning/cost_builder.h"
#include "planning/skill_file.h"
#include "thew/cost.h"

namespace thew::game {
namespace {

planning::CostBuilder& BuilderIn(const std::shared_ptr<void>& builder) {
  Require(builder != nullptr, "this needs a quantity of a body");
  return *static_cast<planning::CostBuilder*>(builder.get());
}

}  // namespace

Skill::Skill(const std::string& path) {
  About(path, [&] { *this = FromBytes(ReadFile(path, io::kLargestSkill)); });
}

Skill Skill::FromBytes(std::string_view bytes) {
  const auto opened = planning::Skill::Of(planning::SpecIn(planning::Unpacked(bytes)));
  Skill skill;
  skill.data_ = opened;
  skill.id_ = opened->id_text();
  return skill;
}

Quantity Quantity::Of(std::string_view operation, std::initializer_list<Quantity> operands) {
  std::shared_ptr<void> builder;
  for (const Quantity& operand : operands) builder = builder ? builder : operand.builder_;
  std::vector<planning::Node> nodes;
  for (const Quantity& operand : operands) nodes.push_back({Body::NodeOf(builder, operand)});
  return Body::At(builder, BuilderIn(builder).Apply(operation, nodes).index);
}

Body::Body() : builder_(std::make_shared<planning::CostBuilder>()) {}

int Body::NodeOf(const std::shared_ptr<void>& builder, const Quantity& quantity) {
  if (!quantity.builder_) return BuilderIn(builder).Constant(quantity.plain_).index;
  Require(quantity.builder_ == builder, "a value of another cost cannot be used in this one");
  return quantity.node_;
}

Quantity Body::At(const std::shared_ptr<void>& builder, int node) {
  Quantity quantity;
  quantity.builder_ = builder;
  quantity.node_ = node;
  return quantity;
}

Quantities Body::Read(std::string_view quantity, std::string_view part) const {
  Quantities values;
  for (const planning::Node node : BuilderIn(builder_).Read(quantity, part))
    values.push_back(At(builder_, node.index));
  return values;
}

Quantities Body::Target(const Vec3& low, const Vec3& high) const {
  const std::array<planning::Cost::Range, 3> ranges{
      {{low[0], high[0]}, {low[1], high[1]}, {low[2], high[2]}}};
  Quantities values;
  for (const planning::Node node : BuilderIn(builder_).Inputs(planning::Cost::kTarget, ranges))
    values.push_back(At(builder_, node.index));
  return values;
}

Quantity Body::Amount(double low, double high) const {
  const std::array<planning::Cost::Range, 1> range{{{low, high}}};
  return At(builder_, BuilderIn(builder_).Inputs(planning::Cost::kAmount, range).front().index);
}

Quantity Body::Most(const Quantity& value) const {
  return At(builder_, BuilderIn(builder_).Most({NodeOf(builder_, value)}).index);
}
Quantity Body::Total(const Quantity& rate) const {
  return At(builder_, BuilderIn(builder_).Total({NodeOf(builder_, rate)}).index);
}

void Body::Want(std::string_view name, const Quantities& values, double weight) {
  std::vector<planning::Node> nodes;
  for (const Quantity& value : values) nodes.push_back({NodeOf(builder_, value)});
  BuilderIn(builder_).Want(name, weight, nodes, false);
}

void Body::Stand(const Quantity& share) { BuilderIn(builder_).Stand({NodeOf(builder_, share)}); }
void Body::Done(const Quantity& condition) {
  BuilderIn(builder_).Done({NodeOf(builder_, condition)});
}
void Body::Failed(const Quantity& condition) {
  BuilderIn(builder_).Failed({NodeOf(builder_, condition)});
}

Skill Body::Cost(const std::string& name, bool manners) const {
  const auto made = BuilderIn(builder_).Finish(name, manners, false);
  Skill skill;
  skill.data_ = made;
  skill.id_ = made->id_text();
  return skill;
}

}  // namespace thew::game
