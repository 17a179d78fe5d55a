#include "search/lanes.h"

#include <atomic>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <type_traits>

namespace thew::search {
namespace {

constexpr std::size_t kFloatSize = sizeof(float);

using Four = float __attribute__((vector_size(16)));
using Eight = float __attribute__((vector_size(32)));

/// The rollouts of as many candidates as `F` holds floats. No vector is passed by value, since how
/// that is done depends on the instructions that a function is compiled for.
template <class F>
class Pack {
 public:
  static constexpr int kWidth = sizeof(F) / kFloatSize;

  static void Run(const Script& script, const Dodges& dodges, std::array<Lanes, 2>& gaps) {
    for (int lane = 0; lane < kLanes; lane += kWidth) {
      Pack pack(script);
      for (int k = 0; k < control::Dodge::kSize; ++k)
        std::memcpy(&pack.dodge_[k], &dodges[k][lane], sizeof(F));
      for (const Script::Sample& sample : std::span(script.samples).first(script.sample_count)) {
        F gap;
        std::memcpy(&gap, &gaps[sample.gap][lane], sizeof(F));
        pack.Sweep(sample, gap);
        std::memcpy(&gaps[sample.gap][lane], &gap, sizeof(F));
      }
    }
  }

 private:
  struct Points {
    F x;
    F y;
    F z;
  };

  explicit Pack(const Script& script) : script_(script) {}

  static void Root(F& x) {
    if constexpr (std::is_same_v<F, float>) {
      x = std::sqrt(x);
    } else {
      std::array<float, kWidth> each;
      std::memcpy(each.data(), &x, sizeof(F));
#pragma GCC unroll 1  // So that it is vectorised as a loop, which is the surer way.
      for (int i = 0; i < kWidth; ++i) each[i] = std::sqrt(each[i]);
      std::memcpy(&x, each.data(), sizeof(F));
    }
  }
  static void AtMost(F& x, const F& most) { x = most < x ? most : x; }

  /// How each candidate has moved the body by then.
  void Pose(const Script::Sample& sample) {
    const std::array<F, 2> change{dodge_[0] - script_.velocity[0], dodge_[1] - script_.velocity[1]};
    F size = change[0] * change[0] + change[1] * change[1];
    Root(size);
    size += 1e-6F;
    F pushing = size / script_.push;
    AtMost(pushing, F{} + sample.driven);
    const F gained = script_.push * pushing * (sample.driven - 0.5F * pushing) / size;
    for (int k = 0; k < 2; ++k) {
      shift_[k] = sample.drift[k] + gained * change[k];
      lean_[k] = sample.tipping[k] +
                 sample.risen * (dodge_[2 + k] + script_.stoop[k] * dodge_[4] - script_.leaning[k]);
      tuck_[k] = sample.risen * dodge_[6 + k];
    }
    drop_ = sample.fallen * (script_.drop * (dodge_[4] * dodge_[4]) - script_.sunk) - sample.rising;
    twist_ = sample.risen * (dodge_[5] - script_.twist);
    // Rotations are taken to the third order in their angles.
    angle_ = lean_[0] * lean_[0] + lean_[1] * lean_[1];
    sine_ = 1.0F - angle_ / 6.0F;
    sag_ = 0.5F * (1.0F - angle_ / 12.0F) * angle_;
  }

  void Move(const Script::End& end, Points& moved) const {
    moved = {end.place[0] + end.share * (shift_[0] - script_.recoil * lean_[0]),
             end.place[1] + end.share * (shift_[1] - script_.recoil * lean_[1]),
             end.place[2] - end.share * drop_};
    if (!end.turns) return;
    Points arm{F{} + end.arm[0], F{} + end.arm[1], F{}};
    if (end.side >= 0) {
      const F drawn = tuck_[end.side] * end.drawn;
      arm.x += drawn * (script_.tucked[0] - arm.x);
      arm.y += drawn * (script_.tucked[1] - arm.y);
      arm.z = drawn * end.raised;
    }
    const F twist = twist_ * end.twist;
    const F cosine = 1.0F - 0.5F * (twist * twist);
    const F sine = twist * (1.0F - twist * twist / 6.0F);
    const F x = script_.chest[0] + cosine * arm.x - sine * arm.y;
    const F y = script_.chest[1] + sine * arm.x + cosine * arm.y;
    const F z = end.up[2] + arm.z;
    const F outward = lean_[0] * x + lean_[1] * y;
    const F swing = sine_ * z - 0.5F * outward;
    moved.x += x - end.up[0] + swing * lean_[0];
    moved.y += y - end.up[1] + swing * lean_[1];
    moved.z += arm.z - sine_ * outward - sag_ * z;
  }

  void Sweep(const Script::Sample& sample, F& gap) {
    Pose(sample);
    const Script::Point& way = sample.way;
    for (std::uint64_t left = sample.near; left != 0; left &= left - 1) {
      const Script::Capsule& capsule = script_.capsules[std::countr_zero(left)];
      Points from;
      Points to;
      Move(capsule.from, from);
      Move(capsule.to, to);
      F nearest = F{} + std::numeric_limits<float>::infinity();
      for (int bead = 0; bead <= capsule.beads; ++bead) {
        const float s = static_cast<float>(bead) / static_cast<float>(capsule.beads);
        Points off{from.x + s * (to.x - from.x) - sample.from[0],
                   from.y + s * (to.y - from.y) - sample.from[1],
                   from.z + s * (to.z - from.z) - sample.from[2]};
        F along = (off.x * way[0] + off.y * way[1] + off.z * way[2]) / sample.length;
        along = along < F{} ? F{} : along;
        AtMost(along, F{} + 1.0F);
        off = {off.x - along * way[0], off.y - along * way[1], off.z - along * way[2]};
        AtMost(nearest, off.x * off.x + off.y * off.y + off.z * off.z);
      }
      Root(nearest);
      AtMost(gap, nearest - static_cast<float>(capsule.radius + sample.radius));
    }
  }

  const Script& script_;
  std::array<F, control::Dodge::kSize> dodge_;
  std::array<F, 2> shift_;
  std::array<F, 2> lean_;
  std::array<F, 2> tuck_;
  F drop_;
  F twist_;
  F angle_;  ///< Of the lean, squared.
  F sine_;   ///< Over that angle.
  F sag_;    ///< One less its cosine.
};

#ifdef __x86_64__
__attribute__((target("avx"), flatten)) void RollOutByEights(const Script& script,
                                                             const Dodges& dodges,
                                                             std::array<Lanes, 2>& gaps) {
  Pack<Eight>::Run(script, dodges, gaps);
}

int WidestVectors() { return __builtin_cpu_supports("avx") ? 8 : 4; }
#else
constexpr auto RollOutByEights = Pack<Eight>::Run;

int WidestVectors() { return 4; }
#endif

std::atomic<int> vector_limit = 8;

int VectorWidth() {
  const int width = std::min(vector_limit.load(), WidestVectors());
  return width >= 8 ? 8 : width >= 4 ? 4 : 1;
}

}  // namespace

__attribute__((flatten)) void RollOut(const Script& script, const Dodges& dodges,
                                      std::array<Lanes, 2>& gaps) {
  const int width = VectorWidth();
  if (width == 8) RollOutByEights(script, dodges, gaps);
  if (width == 4) Pack<Four>::Run(script, dodges, gaps);
  if (width == 1) Pack<float>::Run(script, dodges, gaps);
}

int LimitVectors(int widest) {
  vector_limit = widest;
  return VectorWidth();
}

}  // namespace thew::search
