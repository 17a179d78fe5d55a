// Threads that wait between ticks, so that using them allocates nothing.
#pragma once

#include <memory>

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
  template <class Work>
  void Run(int count, const Work& work) {
    Run(count, [](const void* context, int i) { (*static_cast<const Work*>(context))(i); }, &work);
  }

 private:
  struct Hands;
  void Run(int count, void (*call)(const void*, int), const void* context);
  void Dismiss();

  int threads_;
  std::unique_ptr<Hands> hands_;  ///< Started at the first need.
};

}  // namespace thew
