#include <gtest/gtest.h>

#include <string>

#include "draw/camera.h"
#include "helpers.h"
#include "input/controls.h"
#include "input/step_clock.h"
#include "sim/channels.h"

namespace thew::viewer {
namespace {

constexpr double kFrame = 1.0 / 60.0;

TEST(StepClock, EqualTimeGivesEqualTicksAtAnyFrameRate) {
  for (const int rate : {5, 24, 30, 60, 75, 144, 1000}) {
    for (const double speed : {1.0, 0.125}) {
      StepClock clock(240);
      int ticks = 0;
      for (int frame = 0; frame < 10 * rate; ++frame) ticks += clock.Advance(1.0 / rate, speed);
      EXPECT_EQ(ticks, 2400 * speed) << rate;
    }
  }
}

TEST(StepClock, AStallIsNotMadeUpFor) {
  StepClock clock(240);
  EXPECT_EQ(clock.Advance(30.0, 1.0), 60);
  EXPECT_EQ(clock.Advance(kFrame, 1.0), 4);
  EXPECT_EQ(clock.Advance(std::nan(""), 1.0), 0);
}

TEST(Controls, ATapBetweenTwoFramesCountsOnce) {
  Controls controls(DefaultBindings());
  controls.Set("W", 1.0);
  controls.Set("W", 0.0);
  EXPECT_EQ(controls.Value(Action::kForward), 1.0);
  controls.ForgetTaps();
  EXPECT_EQ(controls.Value(Action::kForward), 0.0);
}

TEST(Controls, AKeyThatOutlastsTheFocusNeedsANewPress) {
  Controls controls(DefaultBindings());
  controls.Set("W", 1.0);
  controls.Listen(false, kFrame);
  controls.Set("W", 0.0);  // The window system makes this up.
  EXPECT_EQ(controls.Value(Action::kForward), 0.0);
  controls.Listen(true, 0.0);
  controls.Set("W", 1.0);  // And reports the key's next repeat as a press.
  controls.Listen(true, 1.0);
  EXPECT_EQ(controls.Value(Action::kForward), 0.0);
  controls.Set("W", 0.0);
  controls.Set("W", 1.0);
  EXPECT_EQ(controls.Value(Action::kForward), 1.0);
}

TEST(Controls, AKeyLetGoOfElsewhereWorksOnItsNextPress) {
  Controls controls(DefaultBindings());
  controls.Set("W", 1.0);
  controls.Listen(false, kFrame);
  controls.Set("W", 0.0);
  controls.Listen(true, 0.5);
  controls.Set("W", 1.0);
  EXPECT_EQ(controls.Value(Action::kForward), 1.0);
}

TEST(Controls, WhatIsTypedIsNeitherAnActionNorACommand) {
  Controls controls(DefaultBindings());
  controls.Listen(false, kFrame);
  controls.Set("W", 1.0);
  controls.Set("Space", 1.0);
  controls.Listen(true, 1.0);
  EXPECT_EQ(controls.Value(Action::kForward), 0.0);
  EXPECT_TRUE(controls.TakeCommands().empty());
}

TEST(Controls, AnUnpluggedPadLetsGoAndComesBackOnlyFromRest) {
  Controls controls(DefaultBindings());
  controls.Set("Pad Left Stick Up", 0.6);
  controls.Set("A", 1.0);
  EXPECT_EQ(controls.Value(Action::kForward), 0.6);
  controls.Unplug("Pad");
  EXPECT_EQ(controls.Value(Action::kForward), 0.0);
  EXPECT_EQ(controls.Value(Action::kTurnLeft), 1.0);
  controls.Set("Pad Left Stick Up", 0.6);
  EXPECT_EQ(controls.Value(Action::kForward), 0.0);
  controls.Set("Pad Left Stick Up", 0.0);
  controls.Set("Pad Left Stick Up", 0.3);
  EXPECT_EQ(controls.Value(Action::kForward), 0.3);
}

TEST(Controls, AHeldInputIsNotReinterpretedByANewBinding) {
  Controls controls(DefaultBindings());
  controls.Learn(Action::kLimp);
  controls.Set("W", 1.0);
  EXPECT_EQ(controls.Value(Action::kLimp), 0.0);
  controls.Set("W", 0.0);
  controls.Set("W", 1.0);
  EXPECT_EQ(controls.Value(Action::kLimp), 1.0);
  EXPECT_EQ(controls.Value(Action::kForward), 0.0);
  controls.Rebind(DefaultBindings());
  EXPECT_EQ(controls.Value(Action::kLimp) + controls.Value(Action::kForward), 0.0);
}

/// A simulation as the viewer sees it, with more scenery.
class Filmed {
 public:
  explicit Filmed(const std::string& scenery = "") : simulation_(Standing()) {
    const body::Body& body = world().BodyOf(0);
    Role role{.name = "ada", .mass = body.mass, .height = body.height};
    for (const physics::Link& link : body.skeleton.links) role.segments.push_back(link.name);
    for (const sim::Channel& channel : sim::Channels()) {
      role.channels.push_back({.name = std::string(channel.name), .size = channel.Size(body)});
    }
    std::string mjcf = world().Mjcf();
    mjcf.insert(mjcf.find("<body"), scenery);
    cast_ = std::make_shared<Cast>(mjcf, std::vector{role});
  }

  world::World& world() { return simulation_.world(); }

  Eye Next(Camera& camera) {
    simulation_.Advance(4);
    Vector frame(sim::FrameSize(world().BodyOf(0)));
    sim::WriteFrame(sim::View(world(), 0), {frame.data(), static_cast<std::size_t>(frame.size())});
    return camera.Update(Picture(cast_, world().state().time(), {frame}), 0, 1.6, kFrame);
  }

  Eye After(double seconds, Camera& camera) {
    for (int frame = 1; frame * kFrame < seconds; ++frame) Next(camera);
    return Next(camera);
  }

 private:
  sim::Simulation simulation_;
  std::shared_ptr<Cast> cast_;
};

Camera CameraIn(Camera::Mode mode) {
  Camera camera;
  camera.SetMode(mode);
  return camera;
}

TEST(Camera, TheChaseArmPullsInAtAWallAndLetsOutAgain) {
  Filmed scene(R"(<geom type="box" pos="-1.6 0 2" size="0.1 5 2"/>)");
  Camera camera = CameraIn(Camera::kChase);
  EXPECT_NEAR(scene.Next(camera).position.x(), -1.3, 0.02);
  scene.world().SetIntents(0, control::Intents(control::Move{.forward = 1.2}));
  for (int frame = 0; frame < 180; ++frame) EXPECT_GT(scene.Next(camera).position.x(), -1.35);
  const Eye eye = scene.After(3.0, camera);
  EXPECT_NEAR((eye.focus - eye.position).norm(), 1.75 * 1.8, 0.05);
}

TEST(Camera, OnlyTheEyeEverRolls) {
  for (const Camera::Mode mode : {Camera::kOrbit, Camera::kChase, Camera::kDrop, Camera::kEye}) {
    Filmed scene;
    Camera camera = CameraIn(mode);
    scene.world().AddPush(0, {.link = 2, .force = {0.0, 1500.0, 0.0}, .duration = 0.2});
    double roll = 0.0;
    for (int frame = 0; frame < 150; ++frame) {
      const Eye eye = scene.Next(camera);
      roll = std::max(roll, std::abs(eye.forward.cross(eye.up).z()));
      EXPECT_TRUE(mode == Camera::kEye || eye.position.z() > 0.05);
    }
    EXPECT_EQ(roll < 1e-12, mode != Camera::kEye) << Camera::kNames[mode];
  }
}

TEST(Camera, TheDroppingOneGoesDownWithALimpBodyAndSettles) {
  Filmed scene;
  Camera camera = CameraIn(Camera::kDrop);
  EXPECT_GT(scene.Next(camera).position.z(), 1.6);
  scene.world().SetIntents(0, control::Intents(control::Limp{}));
  const Eye down = scene.After(6.0, camera);
  EXPECT_LT(down.position.z(), 0.5);
  EXPECT_LT((scene.After(1.0, camera).position - down.position).norm(), 0.002);
}

TEST(Camera, ProjectionUndoesARay) {
  Filmed scene;
  Camera camera;
  const Eye eye = scene.Next(camera);
  const Vec2 place(0.3, -0.8);
  EXPECT_LT((eye.Project(eye.Through(place, 1.6).At(4.0), 1.6) - place).norm(), 1e-12);
}

}  // namespace
}  // namespace thew::viewer
