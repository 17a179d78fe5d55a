// An ability is a struct in one file of `abilities/`, and a line in `abilities/list.inc`. It may
// declare any of these, and `docs/abilities.md` builds one from start to finish:
//
//   using Intents = std::tuple<Bow>;   what can be asked of it; see `intents.h`
//   struct Gains;                      its own tuning; see `base/gain.h`
//   struct Memory;                     what it keeps from tick to tick, with a `Visit`
//   static Request(...);               asks the planners for what it needs
//   static AddTasks(...);              adds to their tasks, once they have planned
//   static Conclude(...);              sees what the solve has made of it
//
// Each function takes, in any order, those that it needs of `const Context&`, `const Plan&`,
// `const Gains&`, `Memory&`, `const Intents&`, `const DodgeAdvice&` and `const OutsideForce&`; and
// `Requests&` and `const EarlierRequests&` for the first, or `TaskList&` for the second. One that
// takes one of its own intents is called only while that is held, and once for each hand that holds
// it. Otherwise it is called on every tick. It may return a `Status`.
#pragma once

#include <concepts>
#include <new>
#include <tuple>
#include <vector>

#include "control/locate.h"
#include "control/plan.h"
#include "control/solve/task_list.h"
#include "sense/outside_force.h"

namespace thew::control {

/// `kDone` ends a single act: its intents are released.
enum class Status : std::uint8_t { kRunning, kDone };

/// Those that the abilities before one in the list have made in this tick.
struct EarlierRequests {
  [[nodiscard]] Requests Granted() const { return Arbitrate(all); }

  std::span<const Requests> all;
};

/// All that a function of an ability could be given.
struct AbilityCall {
  const Context& context;
  const Plan& plan;
  const GainSet& gains;
  const Intents& intents;
  const DodgeAdvice& advice;
  const sense::OutsideForce& outside;
  Intents& finished;  ///< Gains those that are done.
  std::byte* memory = nullptr;
  EarlierRequests earlier{};
  Requests* requests = nullptr;
  TaskList* tasks = nullptr;
};

/// An ability, without its types.
struct Ability {
  /// @returns whether it was called at all.
  using Stage = bool (*)(const AbilityCall&);

  std::vector<IntentKind*> intents;
  std::string_view topic;
  std::vector<GainInfo> gains;
  std::span<const Variant> variants;
  int* first_gain = nullptr;
  std::size_t memory_size = 0;
  void (*forget)(std::byte* memory) = nullptr;
  void (*visit)(std::byte* memory, Archive& archive) = nullptr;
  Stage request = nullptr;
  Stage add_tasks = nullptr;
  Stage conclude = nullptr;
  std::string_view name;
};

/// In the order of `abilities/list.inc`.
std::span<const Ability> Abilities();

template <class Part>
std::span<const Variant> VariantsOf() {
  if constexpr (requires { Part::kVariants; }) return Part::kVariants;
  return {};
}

namespace ability_detail {

template <class Kind>
concept IsIntent = requires { Kind::kName; };

template <class Kind>
IntentKind* Describe() {
  IntentKind& kind = kind_of<Kind>;
  Kind blank{};
  IntentFields fields(&blank);
  if constexpr (requires { blank.Declare(fields); }) blank.Declare(fields);
  kind = {.name = Kind::kName, .help = Kind::kHelp, .fields = fields.all()};
  if constexpr (requires { Kind::kEnds; }) kind.ends = Kind::kEnds;
  if constexpr (requires { Kind::kEndsOnRelease; }) kind.ends_on_release = Kind::kEndsOnRelease;
  if constexpr (requires { Kind::kLapses; }) kind.lapses = Kind::kLapses;
  kind.blank = Intent(kind, blank);
  return &kind;
}

template <class Own>
struct IntentsOf {
  using Type = std::tuple<>;
};
template <class Own>
  requires requires { typename Own::Intents; }
struct IntentsOf<Own> {
  using Type = Own::Intents;
};

template <class Own, class Parameter>
decltype(auto) Argument(const AbilityCall& call, int hand) {
  using Plain = std::remove_cvref_t<Parameter>;
  if constexpr (IsIntent<Plain>) {
    return *call.intents.Find<Plain>(hand);
  } else if constexpr (std::same_as<Plain, Requests>) {
    return *call.requests;
  } else if constexpr (std::same_as<Plain, TaskList>) {
    return *call.tasks;
  } else if constexpr (requires { requires std::same_as<Plain, typename Own::Gains>; }) {
    return call.gains.Of<Plain>();
  } else if constexpr (requires { requires std::same_as<Plain, typename Own::Memory>; }) {
    return *std::launder(reinterpret_cast<Plain*>(call.memory));
  } else {
    return std::get<const Plain&>(
        std::tie(call.context, call.plan, call.intents, call.advice, call.outside, call.earlier));
  }
}

template <class Parameter>
bool IsGiven(const AbilityCall& call, int hand) {
  using Plain = std::remove_cvref_t<Parameter>;
  if constexpr (IsIntent<Plain>) {
    return hand < kind_of<Plain>.slot_count && call.intents.Has<Plain>(hand);
  }
  return true;
}

template <class... Kinds>
void Finish(const AbilityCall& call, int hand, std::type_identity<std::tuple<Kinds...>>) {
  [[maybe_unused]] const auto finish = [&](const IntentKind& kind) {
    const Intent& intent = call.intents.slots()[kind.first_slot + hand % kind.slot_count];
    if (intent) call.finished.Put(intent);
  };
  (finish(kind_of<Kinds>), ...);
}

template <class Own, class Result, class... Parameters>
bool Invoke(Result (*function)(Parameters...), const AbilityCall& call) {
  constexpr int kHands = (IsIntent<std::remove_cvref_t<Parameters>> || ...) ? 2 : 1;
  bool called = false;
  for (int hand = 0; hand < kHands; ++hand) {
    if (!(IsGiven<Parameters>(call, hand) && ...)) continue;
    called = true;
    if constexpr (std::is_void_v<Result>) {
      function(Argument<Own, Parameters>(call, hand)...);
    } else if (function(Argument<Own, Parameters>(call, hand)...) == Status::kDone) {
      Finish(call, hand, std::type_identity<typename IntentsOf<Own>::Type>{});
    }
  }
  return called;
}

}  // namespace ability_detail

template <class Own>
Ability AbilityOf() {
  using ability_detail::Invoke;
  Ability ability;
  [&]<class... Kinds>(std::type_identity<std::tuple<Kinds...>>) {
    ability.intents = {ability_detail::Describe<Kinds>()...};
  }(std::type_identity<typename ability_detail::IntentsOf<Own>::Type>{});
  if constexpr (requires { typename Own::Gains; }) {
    ability.topic = Own::Gains::kTopic;
    ability.gains = GainsOf<typename Own::Gains>();
    ability.variants = VariantsOf<typename Own::Gains>();
    ability.first_gain = &first_gain_of<typename Own::Gains>;
  }
  if constexpr (requires { typename Own::Memory; }) {
    using Memory = Own::Memory;
    static_assert(std::is_trivially_destructible_v<Memory>, "memory is copied as bytes");
    ability.memory_size = sizeof(Memory);
    ability.forget = [](std::byte* memory) { new (memory) Memory{}; };
    ability.visit = [](std::byte* memory, Archive& archive) {
      std::launder(reinterpret_cast<Memory*>(memory))->Visit(archive);
    };
  }
  if constexpr (requires { &Own::Request; })
    ability.request = [](const AbilityCall& call) { return Invoke<Own>(&Own::Request, call); };
  if constexpr (requires { &Own::AddTasks; })
    ability.add_tasks = [](const AbilityCall& call) { return Invoke<Own>(&Own::AddTasks, call); };
  if constexpr (requires { &Own::Conclude; })
    ability.conclude = [](const AbilityCall& call) { return Invoke<Own>(&Own::Conclude, call); };
  return ability;
}

/// The memories of all the abilities. Copying one onto another allocates nothing.
class AbilityMemories {
 public:
  AbilityMemories();

  std::byte* operator[](int ability);
  void Forget();
  void Visit(Archive& archive);

 private:
  struct alignas(16) Block {
    std::array<std::byte, 16> bytes;
  };
  std::vector<Block> blocks_;
};

}  // namespace thew::control
