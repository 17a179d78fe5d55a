// Threads that wait between ticks, so that using them allocates nothing.
#pragma once

#include <functional>
#include <memory>
#include <type_traits>

namespace thew {

class ThreadPool {
 public:
  /// @param threads How many work at once, the caller's included.
  explicit ThreadPool(int threads = 1);
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;
  ThreadPool(ThreadPool&& other) noexcept;
  ThreadPool& operator=(ThreadPool&&) = delete;
  ~ThreadPool();

  [[nodiscard]] int threads() const { return threads_; }
  void Resize(int threads);
  /// It calls `task(i)` for each i below `count`, on any threads, and returns when all are done.
  using ParallelFor = std::function<void(int count, const std::function<void(int)>& task)>;
  /// Uses another's threads in the place of its own, until `Resize`.
  void Borrow(int threads, ParallelFor parallel_for);

  /// Calls `work(i)` once for each i below `count`, and then throws what the first failure threw.
  /// It may take a second number, its worker: no two threads share one, and it is below both
  /// counts.
  template <class Work>
  void Run(int count, const Work& work) {
    const auto call = [](const void* context, int i, [[maybe_unused]] int worker) {
      const Work& given = *static_cast<const Work*>(context);
      if constexpr (std::is_invocable_v<Work, int, int>) {
        given(i, worker);
      } else {
        given(i);
      }
    };
    Run(count, call, &work);
  }

 private:
  struct Workers;
  void Run(int count, void (*call)(const void*, int, int), const void* context);
  void RunLent(int count, void (*call)(const void*, int, int), const void* context) const;
  void Dismiss();

  int threads_;
  ParallelFor lent_;
  std::unique_ptr<Workers> workers_;  ///< Started at the first need.
};

}  // namespace thew
