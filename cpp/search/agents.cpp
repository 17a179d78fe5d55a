#include "search/agents.h"

#include <algorithm>
#include <atomic>
#include <limits>

#include "search/ai/delegates.h"

namespace thew {
namespace {

bool MaySearch(const CharacterState& state) {
  const Evade* evade = state.intents.Find<Evade>();
  if (evade == nullptr && state.delegated) evade = state.delegated->Find<Evade>();
  return evade != nullptr && !evade->directed();
}

}  // namespace

void Agents::Decide(World& world) {
  for (int index = 0; index < std::ssize(world.state().characters); ++index) {
    const CharacterState& state = world.state().characters[index];
    const Intents& own = state.intents;
    if (IsAtRest(world.BodyOf(index), state)) continue;
    if (!own.Has<Fight>() && !own.Has<Assist>()) {
      if (state.delegated) world.Delegate(index, nullptr);
      continue;
    }
    const std::optional<Attack> attack = AttackOf(own);
    const bool unaimed = attack && !attack->aimed && own.Get<Assist>().aim;
    if (state.delegated && !unaimed && world.state().tick % Sight::kTicksPerGlance != 0) continue;

    const Body& body = world.BodyOf(index);
    const Percept percept = world.Perceive(index);
    const GainScale scale(body);
    const SearchGains gains(scale.Apply(state.gains));
    const Intents last = state.delegated.value_or(Intents{});
    const AgentView view{
        .percept = percept,
        .body = body,
        .gains = gains,
        .intents = own,
        .last = last,
        .stroke = state.memory.plan.requests.stroke,
        .length = scale.length(),
        .noise = Noise(world.scene().environment.seed).Branch(-1).Branch(percept.id)};
    const Advice advice = own.Has<Fight>() ? AdviseFighter(view, own.Get<Fight>())
                                           : AdvisePlayer(view, own.Get<Assist>());
    Intents intents = own;
    SetAttack(advice.attack, intents);
    world.SetIntents(index, intents);
    world.Delegate(index, &advice.standing);
  }
}

void Agents::StepSearches(World& world) {
  const auto for_each_search = [&](const auto& work) {
    for (auto& [id, search] : searches_) work(search, world.scene().Find(id), id);
  };
  for (int index = 0; index < std::ssize(world.state().characters); ++index) {
    if (MaySearch(world.state().characters[index]))
      searches_.try_emplace(world.scene().characters[index].id);
  }
  jobs_.clear();
  jobs_.reserve(searches_.size() * Choice::kMost);
  for_each_search([&](Search& search, int index, int id) {
    const auto observer = observers_.find(id);
    search.Observe(observer == observers_.end() ? Observer{}
                                                : observer->second.FittedTo(world.BodyOf(index)));
    search.Review(world, index, pool_.threads());
    for (int lane = 0; lane < search.lanes(); ++lane) jobs_.emplace_back(&search, lane);
  });
  pool_.Run(static_cast<int>(jobs_.size()),
            [&](int job) { jobs_[job].first->Work(jobs_[job].second, world.state().tick); });
  for_each_search([&](Search& search, int index, int) { search.Conclude(world, index); });
}

void Agents::Follow(const World& world) {
  const auto gone = [&](const auto& entry) { return world.scene().Find(entry.first) < 0; };
  std::erase_if(searches_, gone);
  std::erase_if(observers_, gone);
  for (auto& [id, search] : searches_) search.Refit(world, world.scene().Find(id));
}

void Agents::RollOut(const World& world, int index, std::span<const Intents> candidates, int ticks,
                     const Observer& observer, std::span<double> frames, std::span<Terms> terms) {
  const auto count = static_cast<int>(candidates.size());
  const int lanes = std::min(pool_.threads(), count);
  prediction_.Fit(world, index);
  prediction_.Open(world, index, lanes);
  WorldState start = BlankState(prediction_.scene());
  prediction_.Capture(world, index, start);
  std::ranges::fill(frames, std::numeric_limits<double>::quiet_NaN());
  const std::size_t room = frames.size() / std::max(count, 1);
  std::atomic<int> next = 0;
  pool_.Run(lanes, [&](int lane) {
    Rollout rollout;
    for (int i = next++; i < count; i = next++) {
      rollout.Begin(
          prediction_.lane(lane), start,
          {.ticks = ticks, .intents = &candidates[i], .frames = frames.subspan(i * room, room)},
          observer);
      rollout.Advance(ticks);
      terms[i] = rollout.terms();
    }
  });
}

void Agents::Observe(int id, const Observer& observer) {
  observers_.erase(id);
  if (observer.write != nullptr) observers_[id] = observer;
}

const Search* Agents::SearchOf(int id) const {
  const auto found = searches_.find(id);
  return found == searches_.end() ? nullptr : &found->second;
}

void Agents::Visit(const World& world, Archive& archive) {
  for (int index = 0; index < std::ssize(world.scene().characters); ++index) {
    const Character& character = world.scene().characters[index];
    const std::string name = "searches/" + character.name;
    bool searches = searches_.contains(character.id);
    archive.Field(name, searches);
    if (!searches) continue;
    Search& search = searches_[character.id];
    search.Refit(world, index);
    archive.Group(name, search);
  }
}

void Agents::Write(const World& world, FlatState& flat) {
  WriteFields(flat, [&](Archive& archive) { Visit(world, archive); });
}

void Agents::Read(const World& world, const FlatState* flat) {
  // Building a private world takes as long as many ticks, so those that there are get used again.
  Searches old = std::exchange(searches_, {});
  try {
    if (flat != nullptr) ReadFields(*flat, [&](Archive& archive) { Visit(world, archive); });
  } catch (const std::invalid_argument&) {
    searches_ = std::move(old);
    throw;
  }
  for (auto& [id, search] : searches_) {
    if (const auto found = old.find(id); found != old.end()) search.Inherit(found->second);
  }
}

}  // namespace thew
