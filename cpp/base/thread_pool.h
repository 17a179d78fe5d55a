// Threads that wait between ticks, so that using them allocates nothing.
#pragma once

#include <memory>
#include <type_traits>

namespace thew {

class Crew {
 public:
  /// @param threads How many work at once, the caller's included.
  explicit Crew(int threads = 1);
  Crew(const Crew&) = delete;
  Crew& operator=(const Crew&) = delete;
  Crew(Crew&& other) noexcept;
  Crew& operator=(Crew&&) = delete;
  ~Crew();

  [[nodiscard]] int threads() const { return threads_; }
  void Resize(int threads);

  /// Calls `work(i)` once for each i below `count`, and then throws what the first failure threw.
  /// It may take a second number, the seat of its thread: each has its own, below both counts.
  template <class Work>
  void Run(int count, const Work& work) {
    const auto call = [](const void* context, int i, [[maybe_unused]] int seat) {
      const Work& given = *static_cast<const Work*>(context);
      if constexpr (std::is_invocable_v<Work, int, int>) {
        given(i, seat);
      } else {
        given(i);
      }
    };
    Run(count, call, &work);
  }

 private:
  struct Hands;
  void Run(int count, void (*call)(const void*, int, int), const void* context);
  void Dismiss();

  int threads_;
  std::unique_ptr<Hands> hands_;  ///< Started at the first need.
};

}  // namespace thew
