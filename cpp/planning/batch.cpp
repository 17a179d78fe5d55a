#include "planning/batch.h"

#include "base/math.h"

namespace thew::planning {
namespace {

constexpr std::size_t kWorldSize = Field<World<float>>::kSize;

}  // namespace

Batch::Batch(const Topology& topology, int count, const Kernel& kernel)
    : topology_(topology),
      kernel_(kernel),
      maps_(static_cast<std::size_t>((count + kernel.width - 1) / kernel.width) * kernel.width),
      memory_(maps_.size() * kWorldSize),
      scratch_(kernel.scratch_size) {}

std::size_t Batch::Position(int world, int number) const {
  return (world / width() * kWorldSize + number) * width() + world % width();
}

Pack Batch::PackAt(int pack) {
  return {&topology_, memory_.data() + Position(pack * width(), 0),
          &maps_[static_cast<std::size_t>(pack) * width()], scratch_.data()};
}

void Batch::Fill(int pack, const World<float>& world) {
  Eigen::MatrixXf::Map(PackAt(pack).numbers, width(), kWorldSize).rowwise() =
      Eigen::RowVectorXf::Map(reinterpret_cast<const float*>(&world), kWorldSize);
}

void Batch::Scatter(int world, int first, std::span<const float> numbers) {
  float* place = memory_.data() + Position(world, first);
  for (std::size_t i = 0; i < numbers.size(); ++i) place[i * width()] = numbers[i];
}

void Batch::Gather(int world, int first, std::span<float> numbers) const {
  const float* place = memory_.data() + Position(world, first);
  // Adding zero gives -0 the sign that skipped work would have left it without.
  for (std::size_t i = 0; i < numbers.size(); ++i) numbers[i] = place[i * width()] + 0.0F;
}

}  // namespace thew::planning
