// One tick, stage by stage.
#include "world/world.h"

#include <algorithm>
#include <utility>

#include "control/abilities/jump.h"
#include "planning/skill.h"
#include "world/effects/craters.h"
#include "world/effects/drag.h"
#include "world/effects/fixtures.h"
#include "world/effects/hands.h"
#include "world/effects/harm.h"
#include "world/effects/impacts.h"

namespace thew::world {
namespace {

/// Leaves out what it has seen, which is large, and changes only once a tick can no longer fail.
void CopyButSight(CharacterState& from, CharacterState& to) {
  Sight own = std::move(from.sight);
  Sight kept = std::move(to.sight);
  from.sight = {};
  to = from;
  kept.searched = own.searched;
  to.sight = std::move(kept);
  from.sight = std::move(own);
}

/// All of the state that is no character's own, and the groups that the characters are in.
void CopyShared(const WorldState& from, WorldState& to) {
  to.tick = from.tick;
  to.props = from.props;
  to.ties = from.ties;
  to.pairs = from.pairs;
  to.trigger_overlaps = from.trigger_overlaps;
  for (std::size_t i = 0; i < from.characters.size(); ++i)
    to.characters[i].membership = from.characters[i].membership;
}

/// How a performance stands before a tick, in which the floor's skill may take its place.
struct Verdict {
  Event::Ending ending = Event::Ending::kOverdue;
  int ticks = 0;
};

Verdict VerdictOf(const control::Driving& driving) {
  const std::optional<planning::Performance>& performance = driving.performance;
  if (!performance) return {};
  using enum Event::Ending;
  const Event::Ending unfailed = performance->is_done() ? kDone : kOverdue;
  return {performance->has_failed ? kFailed : unfailed, performance->ticks};
}

void TellPerformed(const control::Intents& finished, const Verdict& verdict, const Vec3& place,
                   EventWriter writer) {
  for (const control::Intent& intent : finished.slots()) {
    if (!intent || intent.skill() == nullptr) continue;
    // With no aim, it succeeds by lasting.
    const bool has_succeeded = intent.skill()->spec().cost.done
                                   ? verdict.ending == Event::Ending::kDone
                                   : verdict.ending == Event::Ending::kOverdue;
    writer.Add(
        Event::Kind::kPerformed, body::Body::kPelvis, place,
        {has_succeeded ? 1.0 : 0.0, verdict.ticks * kTick, static_cast<double>(verdict.ending)});
  }
}

}  // namespace

void World::Tick() {
  ThreadPool alone;
  Tick(alone);
}

void World::Tick(ThreadPool& pool) {
  profile_.Begin();
  CopyShared(state_, before_);  // Each group keeps its own characters.
  try {
    Advance(pool);
  } catch (const SimulationError& error) {
    GoBack();
    throw SimulationError(Text("at ", state_.time(), " s: ", error.what()));
  }
  Conclude(pool);
}

void World::GoBack() {
  for (int i = 0; i < count(); ++i) {
    if (actors_[i].awake) CopyButSight(before_.characters[i], state_.characters[i]);
  }
  CopyShared(before_, state_);
  Load();
}

/// All of them are worked on, and the failure that is thrown is the first group's, so that neither
/// depends on the threads.
template <class Work>
void World::EachAwake(ThreadPool& pool, const Work& work) {
  const auto job = [&](int i, int worker) {
    Group& group = *awake_[i];
    group.worker = worker;
    group.profile.Begin(profile_);
    try {
      work(group);
    } catch (...) {
      group.failure = std::current_exception();
    }
  };
  profile_.End(Profile::kSense);
  pool.Run(static_cast<int>(awake_.size()), job);
  profile_.Absorb(awake_, &Group::profile);

  std::exception_ptr failure;
  for (Group* group : awake_) {
    events_.insert(events_.end(), group->events.begin(), group->events.end());
    group->events.clear();
    if (!failure) failure = group->failure;
    group->failure = nullptr;
  }
  if (failure) std::rethrow_exception(failure);
}

void World::Advance(ThreadPool& pool) {
  events_.clear();
  craters_.clear();
  for (const CharacterState& character : state_.characters)
    craters_.insert(craters_.end(), character.craters.begin(), character.craters.end());
  Rouse();
  if (divisible_) solvers_.Worker(std::min(pool.threads(), count() + 1));  // The most groups.
  DealOut();
  EachAwake(pool, [&](Group& group) {
    const std::vector<int>& trees = group.members().trees;
    for (const int i : trees) CopyButSight(state_.characters[i], before_.characters[i]);
    if (group.engine->steps() != state_.tick * steps()) Load(group);  // It has been asleep.
    for (const int i : trees) Control(group, i);
    Step(group);
    for (const int i : trees) Sense(i);
    Bound(group);
    group.profile.End(Profile::kSense);
  });
  GatherIn();

  ++state_.tick;
  TellImpacts(context());
  BreakTies(context());
  for (int i = 0; i < count(); ++i) {
    if (!actors_[i].awake) continue;
    ReadExchange(context(), i);
    const control::Controller* controller = actors_[i].report.controller;
    WorkHands(context(), i, actors_[i].grips,
              controller != nullptr ? &controller->finished() : nullptr);
  }
  EachAwake(pool, [&](Group& group) {
    const std::vector<int>& trees = group.members().trees;
    SetLinks(scene_, state_, *group.engine);
    group.engine->Refresh();
    for (const int i : trees) Observe(group, i);
    for (const int i : trees)
      BearLoads(ContextOf(group), i, actors_[i].model, actors_[i].report.stresses);
    if (divisible_) NoteStillness(scene_, group.members(), state_);
    group.profile.End(Profile::kSense);
  });
  for (int i = 0; i < count(); ++i) {
    if (actors_[i].awake) BreakGround(context(), i);
  }

  const bool parts = state_.tick % kTicksPerParting == 0;
  if ((divisible_ && grouper_.Regroup(scene_, engines_, parts, state_)) ||
      !std::ranges::all_of(awake_, [&](const Group* group) { return Fits(*group); })) {
    Rearrange();
  }
}

/// What is left of a tick once it can no longer fail.
void World::Conclude(ThreadPool& pool) {
  for (int i = 0; i < count(); ++i) {
    if (actors_[i].awake) continue;
    CharacterState& character = state_.characters[i];
    body::Rest(BodyOf(i), kTick, character.muscles);
    character.darkfire.Recover(BodyOf(i).darkfire, kTick);
  }
  if (state_.tick % Sight::kTicksPerGlance == 0) {
    ThreadPool alone;  // One or two pairs of eyes are not worth waking a thread for.
    (divisible_ ? pool : alone).Run(count(), [&](int i) {
      if (actors_[i].awake) Glance(context(), i);
    });
  }
  profile_.End(Profile::kSense);
}

/// Finds the groups that this tick must step.
void World::Rouse() {
  awake_.clear();
  for (Group& group : groups_) {
    group.awake = !divisible_ || !IsAsleep(scene_, state_, group.members());
    if (group.awake) awake_.push_back(&group);
    for (const int i : group.members().trees) {
      if (std::exchange(actors_[i].awake, group.awake) && !group.awake) actors_[i].report.Clear();
    }
  }
}

World::Group& World::GroupWith(int id) {
  const int tree = scene_.Find(id);
  return groups_[engines_.GroupOf({.tree = tree, .prop = tree < 0 ? scene_.FindProp(id) : -1})];
}

/// Gives each group that is awake its own meetings and presences to keep, as it steps.
void World::DealOut() {
  for (Group* group : awake_) {
    group->pairs.clear();
    group->trigger_overlaps.clear();
  }
  std::erase_if(state_.pairs, [&](const ContactPair& pair) {
    Group& group = GroupWith(std::max(pair.parties[0].id, pair.parties[1].id));
    if (group.awake) group.pairs.push_back(pair);
    return group.awake;
  });
  std::erase_if(state_.trigger_overlaps, [&](const TriggerOverlap& presence) {
    Group& group = GroupWith(presence.visitor);
    if (group.awake) group.trigger_overlaps.push_back(presence);
    return group.awake;
  });
}

void World::GatherIn() {
  const auto append = [](auto& all, const auto& some) {
    all.insert(all.end(), some.begin(), some.end());
  };
  for (const Group* group : awake_) {
    append(state_.pairs, group->pairs);
    append(state_.trigger_overlaps, group->trigger_overlaps);
  }
}

/// Darkfire answers to the controller in every physics step, so one who has it is never coasted.
int World::StrideOf(int index) const {
  return BodyOf(index).darkfire.lit() ? 1 : TicksPerControl(state_.quality);
}

/// Brings the character's model of its own bare body up to date with its motion.
void World::Sense(int index) {
  Actor& actor = actors_[index];
  const physics::Motion& motion = state_.characters[index].motion;
  actor.joints.Read(BodyOf(index), motion);
  actor.model.Move(motion);
}

/// Adds what it holds to that model, and works out its dynamics.
void World::Weigh(int index) {
  Actor& actor = actors_[index];
  actor.held = HoldingsOf(scene_, BodyOf(index), state_.characters[index].hands);
  equipment::CarryAll(actor.held, actor.model);
  actor.model.Weigh(scene_.environment.gravity);
}

sense::Percept World::Perceive(int index) const {
  const CharacterState& character = state_.characters[index];
  const Sight& sight = character.sight;
  return {.motion = character.motion,
          .joints = actors_[index].joints,
          .model = actors_[index].model,
          .muscles = character.muscles,
          .sensors = character.sensors,
          .gravity = scene_.environment.gravity,
          .terrain = sense::TerrainQuery(*scene_.environment.terrain, state_.time()),
          .held = actors_[index].held,
          .vision = sense::Vision(sight.tracks, state_.time(), sight.searched,
                                  state_.tick % Sight::kTicksPerGlance < StrideOf(index)),
          .id = scene_.characters[index].id,
          .air = scene_.environment.weather().At(state_.time()),
          .darkfire = character.darkfire.Power(BodyOf(index).darkfire)};
}

/// Perceives, plans and solves for the excitations of this tick.
void World::Control(Group& group, int index) {
  CharacterState& character = state_.characters[index];
  Actor& actor = actors_[index];
  Vector& excitation = character.muscles.excitation;
  actor.report.Clear();
  actor.grips.fill(Vec6::Zero());
  if (IsLimp(BodyOf(index), character)) {
    excitation.setZero();
    character.memory.Forget();
  } else if (character.direct) {
    excitation = character.direct_excitation;
    character.memory.Forget();
  } else if ((state_.tick + 1) % StrideOf(index) != 0) {
    // It runs on the ticks that end at even times, so that frames show what it asked for.
    control::Controller::Coast(character.motion, character.memory);
  } else {
    const control::Intents intents = character.AllIntents();
    control::WholeBody& solver = solvers_.For(group.worker, index);
    solver.Tap(actor.posed);
    const Verdict verdict = VerdictOf(character.memory.plan.driving);
    actor.controller.Tick(Perceive(index),
                          {intents, character.objectives, character.gains, character.advice},
                          solver, character.memory, excitation, group.profile);
    actor.report.controller = &actor.controller;
    if (character.corrected)
      excitation = (excitation + character.correction).cwiseMax(0.0).cwiseMin(1.0);
    const bool seeks = character.memory.plan.requests.seeks();
    character.sight.searched = seeks ? character.sight.searched + StrideOf(index) * kTick : 0.0;
    if (!character.skills.empty())
      TellPerformed(actor.controller.finished(), verdict, actor.model.com(),
                    {scene_.characters[index].id, state_.time(), group.events});
    character.intents.Release(actor.controller.finished());
    if (actor.controller.finished().Has<control::Jump>()) character.labels.jumping = kTick;
    if (!excitation.allFinite()) {
      throw SimulationError(Text("numerical blow-up: the controller of \"",
                                 scene_.characters[index].name, "\" gave NaN"));
    }
  }
  FindGroundDrag(BodyOf(index), actor.model, character.sensors, *scene_.environment.terrain,
                 state_.time(), actor.drag);
  character.sensors.Clear();
}

void World::Observe(Group& group, int index) {
  CharacterState& character = state_.characters[index];
  Actor& actor = actors_[index];
  const double time = state_.time();
  actor.report.audit =
      actor.ledger.Close(TotalsOf(BodyOf(index), actor.model, character.armour), kTick);
  Weigh(index);
  sense::Percept witness = Perceive(index);
  witness.terrain = sense::TerrainQuery(*scene_.environment.terrain, time, true);
  EventWriter writer(scene_.characters[index].id, time, group.events);
  Harm(BodyOf(index), witness, character.strain, character.muscles, writer);
  character.darkfire.warded = BodyOf(index).darkfire.lit() && IsWarded(scene_, state_, index);
  const control::Controller* controller = actor.report.controller;
  ReadLabels({.body = BodyOf(index),
              .percept = witness,
              .terrain = *scene_.environment.terrain,
              .push = actor.report.push_force,
              .travels = character.memory.plan.pace.wanted,
              .evades = character.evasion().left > 0.0,
              .shear = controller != nullptr ? &controller->limits().shear : nullptr},
             character.labels, writer);
  std::erase_if(character.pushes,
                [&](const Push& push) { return push.start + push.duration <= time; });
}

}  // namespace thew::world
