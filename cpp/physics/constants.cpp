#include "physics/constants.h"

#include <mujoco/mjxmacro.h>
#include <mujoco/mujoco.h>

#include <algorithm>
#include <array>
#include <mutex>
#include <string_view>
#include <unordered_map>

namespace thew::physics {
namespace {

/// The beginnings of the names of the arrays that holds, ties and queries write to.
constexpr auto kOwnArrays = std::to_array<std::string_view>(
    {"eq_", "exclude_", "tendon_", "geom_type", "geom_rbound", "geom_size"});

/// A model's arrays begin on boundaries of this many bytes. One that is no longer gains nothing.
constexpr std::size_t kCacheLine = 64;

class Pool {
 public:
  std::shared_ptr<const std::string> Share(std::string_view bytes) {
    const std::size_t hash = std::hash<std::string_view>{}(bytes);
    const std::scoped_lock lock(mutex_);
    std::weak_ptr<const std::string>& entry = arrays_[hash];
    std::shared_ptr<const std::string> array = entry.lock();
    if (!array || *array != bytes) entry = array = std::make_shared<std::string>(bytes);
    return array;
  }

  void DropUnused() {
    const std::scoped_lock lock(mutex_);
    std::erase_if(arrays_, [](const auto& entry) { return entry.second.expired(); });
  }

 private:
  std::mutex mutex_;
  std::unordered_map<std::size_t, std::weak_ptr<const std::string>> arrays_;
};

}  // namespace

Constants ShareConstants(mjModel& model) {
  // It is never destroyed, since a thread may still be using it as the process exits.
  static Pool& pool = *new Pool;
  pool.DropUnused();
  Constants constants;
  const auto share = [&]<class T>(std::string_view name, T*& array, std::size_t count) {
    const auto begins = [&](std::string_view start) { return name.starts_with(start); };
    if (count * sizeof(T) <= kCacheLine || std::ranges::any_of(kOwnArrays, begins)) return;
    constants.push_back(pool.Share({reinterpret_cast<const char*>(array), count * sizeof(T)}));
    array = reinterpret_cast<T*>(const_cast<char*>(constants.back()->data()));
  };
  // MuJoCo lists its arrays by calling `X` for each.
  MJMODEL_POINTERS_PREAMBLE((&model))
#define X(type, name, rows, columns) share(#name, model.name, model.rows*(columns));
  MJMODEL_POINTERS
#undef X
  return constants;
}

}  // namespace thew::physics
