// What the window shows and steers: a recording, or a live simulation. Python implements it, so
// that files, the log of inputs and Python's own controllers stay in one place.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "draw/cast.h"

namespace thew::viewer {

struct Status {
  bool live = false;
  bool stuck = false;  ///< Whether the physics has failed, and cannot go on from its end.
  double start = 0.0;  ///< The times that can be shown, s.
  double end = 0.0;

  int marks_version = 0;  ///< Changes whenever the marks do.
  std::string message;
};

struct Mark {
  double time = 0.0;
  std::string kind;
  std::string text;
};

/// One number of one character's channel.
struct Signal {
  std::string character;
  std::string channel;
  int index = 0;

  bool operator==(const Signal&) const = default;
};

struct Gain {
  std::string name;
  double value = 0.0;
  double lowest = 0.0;
  double highest = 0.0;
  std::string unit;
  std::string help;
};

/// All that the player asks of a character. The session turns it into intents and nothing else.
struct Drive {
  std::optional<Vec3> move;  ///< Forward, left and turn.
  std::optional<Vec3> fly;   ///< Forward, climb and turn.
  std::optional<double> crouch;
  bool jump = false;
  bool limp = false;
  bool evade = false;
  bool roll = false;
  std::optional<Vec3> face;
  std::optional<Vec3> look;
  std::optional<Vec3> reach_left;
  std::optional<Vec3> reach_right;
  std::optional<Vec3> swing;  ///< Its target.
  std::optional<Vec3> thrust;
  bool guard = false;
  bool press = false;
  double line = 0.0;  ///< The side of the swing or of the guard, rad.
};

/// A point of a segment that is pulled towards a place, by pushes.
struct Drag {
  std::string character;
  std::string segment;
  Vec3 point = Vec3::Zero();  ///< From the segment's centre of mass, in its frame.
  Vec3 goal = Vec3::Zero();
};

class Session {
 public:
  Session() = default;
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  virtual ~Session() = default;

  virtual Status ReadStatus() = 0;
  virtual Picture PictureAt(double time) = 0;
  /// The time of the frame just after this one, or with `direction` -1 just before it.
  virtual double Beside(double time, int direction) = 0;
  virtual std::optional<Picture> GhostAt(double time) = 0;
  virtual std::vector<Mark> Marks() = 0;
  /// Rows of time, least and greatest value, for at most `count` stretches of a span of time.
  virtual Matrix Series(const Signal& signal, double from, double to, int count) = 0;
  virtual std::vector<Gain> Gains(const std::string& character) = 0;
  /// Microseconds that a tick has lately spent in each stage.
  virtual std::vector<std::pair<std::string, double>> Profile() = 0;

  /// Ticks a live simulation, with the player driving `character` and nobody else.
  virtual void Advance(int ticks, const std::string& character, const Drive& drive,
                       const std::optional<Drag>& drag) = 0;
  /// Goes live from a time, and drops whatever was played after it.
  virtual void ContinueFrom(double time) = 0;
  /// The names of the tiers, the last of which adapts to hold the frame rate, and which is chosen.
  virtual std::pair<std::vector<std::string>, int> Qualities() = 0;
  virtual void ChooseQuality(int index) = 0;
  virtual void SetGain(const std::string& character, const std::string& name, double value) = 0;

  // These report how they went in the status' message.
  virtual void SaveRun(const std::string& path) = 0;
  virtual void SaveController(const std::string& character, const std::string& path) = 0;
  virtual void OpenGhost(const std::string& path) = 0;
  virtual void SaveBindings(const std::map<std::string, std::vector<std::string>>& bindings) = 0;
};

}  // namespace thew::viewer
