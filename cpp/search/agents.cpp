#include "search/agents.h"

#include <algorithm>
#include <atomic>
#include <limits>

#include "control/abilities/perform.h"
#include "search/ai/delegates.h"
#include "search/pursuit.h"

namespace thew::search {
namespace {

bool MaySearch(const world::CharacterState& state) {
  const auto* evade = state.intents.Find<control::Evade>();
  if (evade == nullptr && state.delegated) evade = state.delegated->Find<control::Evade>();
  return evade != nullptr && !evade->directed();
}

}  // namespace

void Agents::Decide(world::World& world) {
  for (int index = 0; index < std::ssize(world.state().characters); ++index) {
    const world::CharacterState& state = world.state().characters[index];
    const control::Intents& own = state.intents;
    if (world::IsAtRest(world.BodyOf(index), state)) continue;
    if (!own.Has<control::Fight>() && !own.Has<control::Assist>()) {
      if (state.delegated) world.Delegate(index, nullptr);
      continue;
    }
    const std::optional<control::Attack> attack = control::AttackOf(own);
    const bool unaimed = attack && !attack->aimed && own.Get<control::Assist>().aim;
    if (state.delegated && !unaimed && world.state().tick % world::Sight::kTicksPerGlance != 0)
      continue;

    const body::Body& body = world.BodyOf(index);
    const sense::Percept percept = world.Perceive(index);
    const control::GainScale scale(body);
    const SearchGains gains(scale.Apply(state.gains));
    const control::Intents last = state.delegated.value_or(control::Intents{});
    const AgentView view{
        .percept = percept,
        .body = body,
        .gains = gains,
        .intents = own,
        .last = last,
        .stroke = state.memory.plan.requests.stroke,
        .length = scale.length(),
        .noise = Noise(world.scene().environment.seed).Branch(-1).Branch(percept.id)};
    const Advice advice = own.Has<control::Fight>()
                              ? AdviseFighter(view, own.Get<control::Fight>())
                              : AdvisePlayer(view, own.Get<control::Assist>());
    control::Intents intents = own;
    control::SetAttack(advice.attack, intents);
    world.SetIntents(index, intents);
    world.Delegate(index, &advice.standing);
  }
}

void Agents::StepPursuits(world::World& world) {
  if (world.state().tick % Pursuit::kTicksPerRound != 0) return;
  for (int index = 0; index < std::ssize(world.state().characters); ++index) {
    const world::CharacterState& state = world.state().characters[index];
    const auto* pursue = state.intents.Find<control::Pursue>();
    const planning::Performance* performance =
        pursue != nullptr ? state.memory.plan.driving.Of(*pursue->skill) : nullptr;
    if (performance == nullptr || !performance->detour) continue;
    std::shared_ptr<Pursuit>& pursuit = pursuits_[world.scene().characters[index].id];
    if (!pursuit) pursuit = std::make_shared<Pursuit>();
    pursuit->Improve(world, index, *pursue->skill, pool_);
  }
}

void Agents::StepSearches(world::World& world) {
  StepPursuits(world);
  const auto for_each_search = [&](const auto& work) {
    for (auto& [id, search] : searches_) work(search, world.scene().Find(id), id);
  };
  for (int index = 0; index < std::ssize(world.state().characters); ++index) {
    if (MaySearch(world.state().characters[index]))
      searches_.try_emplace(world.scene().characters[index].id);
  }
  jobs_.clear();
  jobs_.reserve(searches_.size() * world::Choice::kMost);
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

void Agents::Follow(const world::World& world) {
  const auto gone = [&](const auto& entry) { return world.scene().Find(entry.first) < 0; };
  std::erase_if(searches_, gone);
  std::erase_if(pursuits_, gone);
  std::erase_if(observers_, gone);
  for (auto& [id, search] : searches_) search.Refit(world, world.scene().Find(id));
}

void Agents::RollOut(const world::World& world, int index,
                     std::span<const control::Intents> candidates, int ticks,
                     const Observer& observer, std::span<double> frames,
                     std::span<world::Terms> terms) {
  const auto count = static_cast<int>(candidates.size());
  const int lanes = std::min(pool_.threads(), count);
  prediction_.Fit(world, index);
  prediction_.Open(world, index, lanes);
  world::WorldState start = world::BlankState(prediction_.scene());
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

void Agents::Visit(const world::World& world, Archive& archive) {
  for (int index = 0; index < std::ssize(world.scene().characters); ++index) {
    const world::Character& character = world.scene().characters[index];
    const std::string name = "searches/" + character.name;
    bool searches = searches_.contains(character.id);
    archive.Field(name, searches);
    if (!searches) continue;
    Search& search = searches_[character.id];
    search.Refit(world, index);
    archive.Group(name, search);
  }
}

void Agents::Write(const world::World& world, world::FlatState& flat) {
  world::WriteFields(flat, [&](Archive& archive) { Visit(world, archive); });
}

void Agents::Read(const world::World& world, const world::FlatState* flat) {
  // Building a private world takes as long as many ticks, so those that there are get used again.
  Searches old = std::exchange(searches_, {});
  try {
    if (flat != nullptr) world::ReadFields(*flat, [&](Archive& archive) { Visit(world, archive); });
  } catch (const std::invalid_argument&) {
    searches_ = std::move(old);
    throw;
  }
  for (auto& [id, search] : searches_) {
    if (const auto found = old.find(id); found != old.end()) search.Inherit(found->second);
  }
}

}  // namespace thew::search
