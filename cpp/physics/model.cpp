#include "physics/model.h"

#include <algorithm>

namespace thew::physics {

Members Model::All() const {
  return {Counted(0, static_cast<int>(trees.size())), Counted(0, static_cast<int>(props.size())),
          Counted(0, static_cast<int>(ties.size()))};
}

Model Model::Part(const Members& members) const {
  Model part{.terrain = terrain,
             .weather = weather,
             .gravity = gravity,
             .step = step,
             .contact_memory = contact_memory};
  for (const int tree : members.trees) part.trees.push_back(trees[tree]);
  for (const int prop : members.props) part.props.push_back(props[prop]);
  for (const int tie : members.ties) {
    for (int& end : part.ties.emplace_back(ties[tie]).props) {
      if (end == Tie::kWorld) continue;
      end = static_cast<int>(std::ranges::find(members.props, end) - members.props.begin());
    }
  }
  return part;
}

}  // namespace thew::physics
