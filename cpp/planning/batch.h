// Many worlds of the planning model, stepped a pack of lanes at a time.
#pragma once

#include <cstddef>
#include <span>
#include <type_traits>
#include <vector>

#include "planning/kernel.h"

namespace thew::planning {

/// Floats that are aligned for the widest lanes, and start at zero.
class LaneMemory {
 public:
  explicit LaneMemory(std::size_t size = 0) : blocks_((size + kBlockSize - 1) / kBlockSize) {}

  [[nodiscard]] float* data() { return reinterpret_cast<float*>(blocks_.data()); }
  [[nodiscard]] const float* data() const { return reinterpret_cast<const float*>(blocks_.data()); }

 private:
  static constexpr std::size_t kBlockSize = 16;
  struct alignas(kBlockSize * sizeof(float)) Block {
    std::array<float, kBlockSize> numbers;
  };

  std::vector<Block> blocks_;
};

/// Names a part of a world by its position and its type.
template <class Part>
struct Field {
  static_assert(std::is_trivially_copyable_v<Part> && sizeof(Part) % sizeof(float) == 0);
  // NOLINTNEXTLINE(bugprone-sizeof-expression): a part may be one number.
  static constexpr int kSize = sizeof(Part) / sizeof(float);

  int first = 0;
};

/// A world whose only use is to point into: `FieldOf(kLayout.state.angles[3])`.
inline constexpr World<float> kLayout{};

template <class Part>
Field<Part> FieldOf(const Part& part) {
  return {static_cast<int>(reinterpret_cast<const float*>(&part) -
                           reinterpret_cast<const float*>(&kLayout))};
}

/// No world's bits depend on the width, on its lane, or on what the others hold. It serves one
/// thread at a time.
class Batch {
 public:
  /// @param count At least this many worlds. The last pack is filled up.
  Batch(const Topology& topology, int count, const Kernel& kernel = Kernels().back());

  [[nodiscard]] const Topology& topology() const { return topology_; }
  [[nodiscard]] const Kernel& kernel() const { return kernel_; }
  [[nodiscard]] int width() const { return kernel_.width; }
  [[nodiscard]] int size() const { return static_cast<int>(maps_.size()); }
  [[nodiscard]] int pack_count() const { return size() / width(); }

  template <class Part>
  void Set(int world, Field<Part> field, const std::type_identity_t<Part>& part) {
    Scatter(world, field.first, {reinterpret_cast<const float*>(&part), Field<Part>::kSize});
  }
  template <class Part>
  [[nodiscard]] Part Get(int world, Field<Part> field) const {
    Part part;
    Gather(world, field.first, {reinterpret_cast<float*>(&part), Field<Part>::kSize});
    return part;
  }
  /// Gives each lane of a pack this world.
  void Fill(int pack, const World<float>& world);
  [[nodiscard]] Pack PackAt(int pack);
  /// It must outlive its use. With null, the world has its plane.
  void SetMap(int world, const HeightMap* map) { maps_[world] = map; }

  void Advance(int pack, const Stepping& stepping, int steps) {
    kernel_.advance(PackAt(pack), stepping, steps);
  }
  /// @param registers Room for `width()` floats for each instruction.
  void Run(int pack, std::span<const Instruction> program, LaneMemory& registers) {
    kernel_.run(PackAt(pack), program, registers.data());
  }

 private:
  [[nodiscard]] std::size_t Position(int world, int number) const;
  void Scatter(int world, int first, std::span<const float> numbers);
  void Gather(int world, int first, std::span<float> numbers) const;

  Topology topology_;
  Kernel kernel_;
  std::vector<const HeightMap*> maps_;
  LaneMemory memory_;
  LaneMemory scratch_;
};

}  // namespace thew::planning
