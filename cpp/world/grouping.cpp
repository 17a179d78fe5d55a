#include "world/grouping.h"

#include <algorithm>
#include <map>
#include <numeric>

#include "world/effects/harm.h"

namespace thew::world {
namespace {

constexpr int kFewestToDivide = 3;

// m between the boxes of two things at which they join, and further at which they part.
constexpr double kJoining = 0.25;
constexpr double kParting = 1.0;
constexpr double kForesight = 2.0 * kTick;  ///< s of travel by which a box is grown.

// Of a root or a prop, m/s; and of any turn, rad/s.
constexpr double kRestingSpeed = 0.005;
constexpr double kRestingSpin = 0.05;
constexpr double kDriftless = 1e-6;  ///< Either, of a kinematic prop, which may be meant to creep.

/// Disjoint sets of characters and then props. Each is led by its first member.
struct Sets {
  std::vector<int>& leaders;

  void Reset() const { std::iota(leaders.begin(), leaders.end(), 0); }
  [[nodiscard]] int Find(int i) const {
    while (leaders[i] != i) i = leaders[i] = leaders[leaders[i]];
    return i;
  }
  void Join(int first, int second) const {
    const auto [low, high] = std::minmax({Find(first), Find(second)});
    leaders[high] = low;
  }
};

/// Calls `link` with each two things that a hand or a joint links.
template <class Link>
void EachLink(const Scene& scene, const WorldState& state, const Link& link) {
  const auto trees = static_cast<int>(scene.characters.size());
  for (int i = 0; i < trees; ++i) {
    for (const equipment::Hand& hand : state.characters[i].hands) {
      if (hand.prop != equipment::Hand::kNothing) link(i, trees + scene.FindProp(hand.prop));
    }
  }
  for (const Joint& joint : scene.joints) {
    const auto [first, second] = joint.tie.props;
    if (first != physics::Tie::kWorld && second != physics::Tie::kWorld)
      link(trees + scene.FindProp(first), trees + scene.FindProp(second));
  }
}

template <class State>
auto& BelongingOf(State& state, int thing) {
  const auto trees = static_cast<int>(state.characters.size());
  return thing < trees ? state.characters[thing].membership : state.props[thing - trees].membership;
}

bool IsStill(const Eigen::Ref<const Vector>& velocity) {
  return velocity.size() == 0 ||
         (velocity.head<3>().norm() < kRestingSpeed &&
          velocity.tail(velocity.size() - 3).lpNorm<Eigen::Infinity>() < kRestingSpin);
}

bool MayRest(const body::Body& body, const CharacterState& character) {
  return IsLimp(body, character) && character.pushes.empty();
}

}  // namespace

bool IsDivisible(const Scene& scene) {
  return std::ssize(scene.characters) >= kFewestToDivide &&
         std::ranges::none_of(scene.props, [](const Prop& prop) {
           return prop.rigid->mobility == physics::Rigid::Mobility::kAttached;
         });
}

std::vector<physics::Members> GroupsOf(const Scene& scene, const WorldState& state) {
  const auto trees = static_cast<int>(scene.characters.size());
  const auto props = static_cast<int>(scene.props.size());
  const auto ties = static_cast<int>(scene.joints.size());
  if (!IsDivisible(scene))
    return {{physics::Counted(0, trees), physics::Counted(0, props), physics::Counted(0, ties)}};

  std::vector<int> leaders(trees + props);
  const Sets sets{leaders};
  sets.Reset();
  std::map<int, int> first_of;
  for (int i = 0; i < trees + props; ++i) {
    const int group = BelongingOf(state, i).group;
    if (group != Membership::kApart) sets.Join(i, first_of.try_emplace(group, i).first->second);
  }
  EachLink(scene, state, [&](int first, int second) { sets.Join(first, second); });

  std::map<int, physics::Members> by_leader;
  const auto group_of = [&](int thing) -> physics::Members& {
    return by_leader[std::min(sets.Find(thing), trees)];
  };
  for (int i = 0; i < trees; ++i) group_of(i).trees.push_back(i);
  for (int i = 0; i < props; ++i) group_of(trees + i).props.push_back(i);
  for (int i = 0; i < ties; ++i)
    group_of(trees + scene.FindProp(std::ranges::max(scene.joints[i].tie.props))).ties.push_back(i);
  std::vector<physics::Members> groups;
  groups.reserve(by_leader.size());
  for (auto& [leader, members] : by_leader) groups.push_back(std::move(members));
  return groups;
}

void NameGroups(const Scene& scene, std::span<const physics::Members> groups, WorldState& state) {
  for (const physics::Members& members : groups) {
    const int name =
        members.trees.empty() ? Membership::kApart : scene.characters[members.trees[0]].id;
    for (const int i : members.trees) state.characters[i].membership.group = name;
    for (const int i : members.props) state.props[i].membership.group = name;
  }
}

Grouper::Grouper(const Scene& scene)
    : boxes_(scene.characters.size() + scene.props.size()),
      groups_(boxes_.size()),
      order_(physics::Counted(0, static_cast<int>(boxes_.size()))),
      leaders_(order_) {}

bool Grouper::Regroup(const Scene& scene, const physics::Engines& engines, bool parts,
                      WorldState& state) {
  const auto trees = static_cast<int>(scene.characters.size());
  const auto count = static_cast<int>(boxes_.size());
  for (int i = 0; i < count; ++i) {
    const physics::LinkId id =
        i < trees ? physics::LinkId{.tree = i} : physics::LinkId{.prop = i - trees};
    const physics::Box& box = engines.Of(id).BoxOf(id);
    const double speed = engines.Velocity(id, box.center()).norm() +
                         0.5 * engines.Spin(id).norm() * box.sizes().norm();
    const Vec3 margin = Vec3::Constant(0.5 * kJoining + kForesight * speed);
    boxes_[i] = physics::Box(box.min() - margin, box.max() + margin);
    groups_[i] = engines.GroupOf(id);
  }

  const Sets sets{leaders_};
  sets.Reset();
  bool meet = false;
  const auto link = [&](int first, int second) {
    sets.Join(first, second);
    meet |= groups_[first] != groups_[second];
  };
  const auto is_fixed = [&](int i) {
    return i >= trees && scene.props[i - trees].rigid->dof_count == 0;
  };
  EachLink(scene, state, link);
  std::ranges::sort(order_, {}, [&](int i) { return boxes_[i].min().x(); });
  for (int i = 0; i < count; ++i) {
    const int own = order_[i];
    const double furthest = boxes_[own].max().x() + kParting;
    for (int k = i + 1; k < count && boxes_[order_[k]].min().x() <= furthest; ++k) {
      const int other = order_[k];
      const double gap = (boxes_[own].min() - boxes_[other].max())
                             .cwiseMax(boxes_[other].min() - boxes_[own].max())
                             .maxCoeff();
      if (gap <= (groups_[own] == groups_[other] ? kParting : 0.0) &&
          !(is_fixed(own) && is_fixed(other)))
        link(own, other);
    }
  }
  if (!meet && !parts) return false;

  bool changed = meet;
  int far_props = -1;  // The first of them.
  for (int i = 0; i < count; ++i) {
    const int leader = sets.Find(i);
    if (leader >= trees && far_props < 0) far_props = i;
    const physics::Members& old = engines[groups_[i]].members();
    changed |= (leader < trees ? leader : far_props) !=
               (old.trees.empty() ? trees + old.props[0] : old.trees[0]);
    BelongingOf(state, i).group = leader < trees ? scene.characters[leader].id : Membership::kApart;
  }
  return changed;
}

bool IsAtRest(const body::Body& body, const CharacterState& character) {
  return character.membership.still == Membership::kSettled && MayRest(body, character);
}

bool IsAsleep(const Scene& scene, const WorldState& state, const physics::Members& members) {
  const auto rests = [&](int i) {
    return IsAtRest(*scene.characters[i].body, state.characters[i]);
  };
  return std::ranges::all_of(members.trees, rests) &&
         std::ranges::all_of(members.props, [&](int i) {
           return state.props[i].membership.still == Membership::kSettled;
         });
}

void NoteStillness(const Scene& scene, const physics::Members& members, WorldState& state) {
  // Terrain that moves would pass through a sleeper.
  const bool quiet = !scene.environment.terrain->moves();
  const auto note = [&](Membership& membership, bool still) {
    membership.still = quiet && still ? std::min(membership.still + 1, Membership::kSettled) : 0;
  };
  for (const int i : members.trees) {
    CharacterState& character = state.characters[i];
    const auto& loose = character.armour.plate_state.loose;
    note(character.membership,
         MayRest(*scene.characters[i].body, character) && IsStill(character.motion.velocity) &&
             std::ranges::all_of(loose, [](const physics::LoosePlate& plate) {
               return IsStill(plate.motion.segment<physics::kRootDofs>(physics::kRootPositions));
             }));
  }
  for (const int i : members.props) {
    const Vector& velocity = state.props[i].motion.velocity;
    const bool driven = scene.props[i].rigid->mobility == physics::Rigid::Mobility::kKinematic;
    note(state.props[i].membership, driven ? velocity.isZero(kDriftless) : IsStill(velocity));
  }
}

}  // namespace thew::world
