// The public C++ interface, over the core. It keeps Eigen and MuJoCo out of a game's build.
#include "sim/simulation.h"

#include <algorithm>
#include <utility>

#include "sim/channels.h"
#include "thew/thew.h"

namespace thew::game {
namespace {

static_assert(kTick == thew::kTick);

constexpr std::size_t kUsualEventsPerCharacter = 32;

thew::Vec3 Inward(const Vec3& v) { return {v[0], v[1], v[2]}; }
Vec3 Outward(const thew::Vec3& v) { return {v.x(), v.y(), v.z()}; }

Environment EnvironmentOf(const Setting& setting) {
  auto environment = FromFields<Environment>(setting.scene, "scene");
  environment.wind = Inward(setting.wind);
  environment.seed = setting.seed;
  environment.terrain = std::make_shared<Terrain>(
      std::vector{FromFields<Surface>(setting.ground, "surface")}, environment.slope);
  return environment;
}

bool AreEqual(const Setting& a, const Setting& b) {
  return a.scene == b.scene && a.ground == b.ground && a.wind == b.wind && a.seed == b.seed;
}

/// A slash parts a character's name from a segment's.
bool IsName(std::string_view name) {
  return !name.empty() &&
         std::ranges::none_of(name, [](unsigned char c) { return c < ' ' || c == '/'; });
}

}  // namespace

struct __attribute__((visibility("hidden"))) Snapshot::Data {
  Setting setting;
  std::vector<Character> characters;
  FlatState state;
  int next_id;
};

Snapshot::Snapshot(std::shared_ptr<const Data> data) : data_(std::move(data)) {}

struct __attribute__((visibility("hidden"))) Simulation::Core {
  explicit Core(const Setting& given) : setting(given), simulation(EnvironmentOf(given)) {}

  template <class Change>
  void ChangeIntents(int id, const Change& change) {
    const int index = simulation.IndexOf(id);
    Intents intents = simulation.world().state().characters[index].intents;
    change(intents);
    simulation.world().SetIntents(index, intents);
  }

  const Skeleton& SkeletonOf(int id) {
    return simulation.world().BodyOf(simulation.IndexOf(id)).skeleton;
  }

  void FollowCast() {
    events.clear();
    events.reserve(kUsualEventsPerCharacter * simulation.world().scene().characters.size());
  }

  Setting setting;
  thew::Simulation simulation;
  std::vector<Event> events;
  int next_id = 0;
};

Simulation::Simulation(const Setting& setting) : core_(std::make_unique<Core>(setting)) {}

Simulation::Simulation(const Snapshot& snapshot) {
  Require(snapshot.data_ != nullptr, "this snapshot has been moved from");
  core_ = std::make_unique<Core>(snapshot.data_->setting);
  Restore(snapshot);
}

Simulation::~Simulation() = default;

int Simulation::Add(const Newcomer& newcomer) {
  Require(IsName(newcomer.name), "a name must not be empty, or have a slash or a control code");
  const Character character{
      .id = core_->next_id,
      .name = newcomer.name,
      .body = std::make_shared<Body>(MakeBody(FromFields<Build>(newcomer.build, "build")))};
  const Start start{.position = Inward(newcomer.position),
                    .facing = newcomer.facing,
                    .gains = FromFields<Gains>(newcomer.controller, "controller")};
  core_->simulation.Add(std::array{Entrance{.character = character, .start = start}});
  core_->FollowCast();
  return core_->next_id++;
}

void Simulation::Remove(int id) {
  core_->simulation.Remove(std::array{id});
  core_->FollowCast();
}

void Simulation::Intend(int id, const Move& move) {
  core_->ChangeIntents(id, [&](Intents& i) { i.move = {move.forward, move.left, move.turn}; });
}

void Simulation::Intend(int id, const Fly& fly) {
  core_->ChangeIntents(id, [&](Intents& i) { i.fly = {fly.forward, fly.climb, fly.turn}; });
}

void Simulation::Intend(int id, const Posture& posture) {
  core_->ChangeIntents(id, [&](Intents& i) {
    i.posture = {posture.crouch, posture.lean_forward, posture.lean_left, posture.twist};
  });
}

void Simulation::Intend(int id, const Jump& jump) {
  core_->ChangeIntents(id, [&](Intents& i) { i.jump = thew::Jump{jump.effort}; });
}

void Simulation::Intend(int id, const Face& face) {
  core_->ChangeIntents(id, [&](Intents& i) { i.face = Target{.point = Inward(face.point)}; });
}

void Simulation::Intend(int id, const Look& look) {
  core_->ChangeIntents(id, [&](Intents& i) { i.look = Target{.point = Inward(look.point)}; });
}

void Simulation::Intend(int id, const Limp& /*limp*/) {
  core_->ChangeIntents(id, [](Intents& i) { i.limp = true; });
}

void Simulation::Release(int id, Intent intent) {
  core_->ChangeIntents(id, [&](Intents& i) {
    if (intent == Intent::kMove) i.move = {};
    if (intent == Intent::kFly) i.fly.reset();
    if (intent == Intent::kPosture) i.posture = {};
    if (intent == Intent::kJump) i.jump.reset();
    if (intent == Intent::kFace) i.face.reset();
    if (intent == Intent::kLook) i.look.reset();
    if (intent == Intent::kLimp) i.limp = false;
  });
}

void Simulation::Push(int id, std::string_view segment, const Vec3& force, double duration) {
  const std::vector<Link>& links = core_->SkeletonOf(id).links;
  const auto link = std::ranges::find(links, segment, &Link::name);
  Require(link != links.end(), "push: there is no segment \"", segment, "\"");
  core_->simulation.world().AddPush(core_->simulation.IndexOf(id),
                                    {.link = static_cast<int>(link - links.begin()),
                                     .force = Inward(force),
                                     .start = time(),
                                     .duration = duration});
}

void Simulation::SetQuality(Quality quality) {
  Require(quality <= Quality::kLow, "there is no such quality");
  core_->simulation.world().SetQuality(static_cast<thew::Quality>(quality));
}

void Simulation::SetThreads(int threads) { core_->simulation.minds().crew().Resize(threads); }

void Simulation::Step() {
  core_->events.clear();
  core_->simulation.Advance(1);
  for (const thew::Event& event : core_->simulation.world().events())
    core_->events.push_back({event.name(), event.time, event.character, event.link});
}

double Simulation::time() const { return core_->simulation.world().state().time(); }

std::span<const Event> Simulation::events() const { return core_->events; }

std::vector<Segment> Simulation::Segments(int id) const {
  std::vector<Segment> segments;
  for (const Link& link : core_->SkeletonOf(id).links) {
    Segment& segment = segments.emplace_back(Segment{.name = link.name});
    for (const thew::Shape& shape : link.shapes) {
      const bool is_box = shape.kind == thew::Shape::Kind::kBox;
      segment.shapes.push_back({.kind = is_box ? Shape::Kind::kBox : Shape::Kind::kCapsule,
                                .from = Outward(shape.from - link.com),
                                .to = Outward(shape.to - link.com),
                                .radius = shape.radius,
                                .colour = Outward(shape.colour)});
    }
  }
  return segments;
}

void Simulation::Read(int id, std::string_view channel, std::vector<double>& values) const {
  const auto found = std::ranges::find(Channels(), channel, &Channel::name);
  Require(found != Channels().end(), "there is no channel \"", channel, "\"");
  const View view(core_->simulation.world(), core_->simulation.IndexOf(id));
  values.resize(found->Size(view.body));
  found->Read(view, values);
}

Snapshot Simulation::Save() const {
  return Snapshot(std::make_shared<const Snapshot::Data>(
      Snapshot::Data{.setting = core_->setting,
                     .characters = core_->simulation.world().scene().characters,
                     .state = core_->simulation.Save(),
                     .next_id = core_->next_id}));
}

void Simulation::Restore(const Snapshot& snapshot) {
  Require(snapshot.data_ != nullptr, "this snapshot has been moved from");
  const Snapshot::Data& data = *snapshot.data_;
  Require(AreEqual(data.setting, core_->setting), "this snapshot is of another setting");
  core_->simulation.Restore(data.characters, data.state, true);
  core_->next_id = std::max(core_->next_id, data.next_id);
  core_->FollowCast();
}

std::uint64_t Simulation::Hash() const { return thew::Hash(core_->simulation.Save()); }

}  // namespace thew::game
