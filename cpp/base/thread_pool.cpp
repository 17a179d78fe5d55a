#include "base/thread_pool.h"

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <system_error>
#include <thread>
#include <tuple>
#include <utility>
#include <vector>

#include "base/errors.h"

namespace thew {

struct ThreadPool::Workers {
  /// The jobs that are left of a worker's own.
  struct Share {
    int begin = 0;
    int end = 0;

    [[nodiscard]] int size() const { return end - begin; }
  };

  /// A worker gets the same jobs each time, and so finds their data in its own cache.
  void Deal() {
    const int workers = std::min(static_cast<int>(shares.size()), count);
    std::ranges::fill(shares, Share{});
    for (int job = 0, worker = 0; worker < workers; ++worker) {
      shares[worker] = {job, job + (count - job) / (workers - worker)};
      job = shares[worker].end;
    }
  }

  [[nodiscard]] bool HasJobFor(int worker) const { return taken < count && worker < count; }

  /// One that has none left of its own takes from the far end of the largest share.
  int Take(int worker) {
    ++taken;
    if (shares[worker].size() > 0) return shares[worker].begin++;
    return --std::ranges::max_element(shares, {}, &Share::size)->end;
  }

  void Tell(std::condition_variable& signal) {
    ++news;
    signal.notify_all();
  }

  /// Stays awake for a moment first: waking a core can take longer than a gap within a tick.
  template <class Ready>
  void Await(std::condition_variable& signal, std::unique_lock<std::mutex>& lock, Ready ready) {
    using Clock = std::chrono::steady_clock;
    const auto until = Clock::now() + std::chrono::microseconds(500);
    while (!ready() && Clock::now() < until) {
      const unsigned heard = news;
      lock.unlock();
      while (news == heard && Clock::now() < until) std::this_thread::yield();
      lock.lock();
    }
    signal.wait(lock, ready);
  }

  /// Takes jobs until none is left. @pre `lock` is held.
  void Work(int worker, std::unique_lock<std::mutex>& lock) {
    while (HasJobFor(worker)) {
      const int job = Take(worker);
      lock.unlock();
      std::exception_ptr thrown;
      try {
        call(context, job, worker);
      } catch (...) {
        thrown = std::current_exception();
      }
      lock.lock();
      if (!failure) failure = thrown;
      if (++finished == count) Tell(done);
    }
  }

  void Serve(int worker) {
    std::unique_lock lock(mutex);
    while (!dismissed) {
      Work(worker, lock);
      Await(posted, lock, [&] { return dismissed || HasJobFor(worker); });
    }
  }

  pid_t process = getpid();
  std::mutex mutex;
  std::condition_variable posted;
  std::condition_variable done;
  std::atomic<unsigned> news = 0;  ///< How often either was signalled.
  void (*call)(const void*, int, int) = nullptr;
  const void* context = nullptr;
  int count = 0;
  std::vector<Share> shares;
  int taken = 0;
  int finished = 0;
  bool dismissed = false;
  std::exception_ptr failure;
  std::vector<std::jthread> threads;
};

ThreadPool::ThreadPool(int threads) : threads_(threads) {}

ThreadPool::ThreadPool(ThreadPool&& other) noexcept = default;

ThreadPool::~ThreadPool() { Dismiss(); }

void ThreadPool::Resize(int threads) {
  constexpr int kMostThreads = 1024;
  Require(threads >= 1 && threads <= kMostThreads, "threads must be from 1 to ", kMostThreads);
  Dismiss();
  threads_ = threads;
  lent_ = nullptr;
}

void ThreadPool::Borrow(int threads, ParallelFor parallel_for) {
  Require(parallel_for != nullptr, "a task system needs a function");
  Resize(threads);
  lent_ = std::move(parallel_for);
}

void ThreadPool::RunLent(int count, void (*call)(const void*, int, int),
                         const void* context) const {
  std::atomic<int> next = 0;
  std::atomic_flag failed;
  std::exception_ptr failure;
  const auto serve = [&](int worker) {
    for (int job = next++; job < count; job = next++) {
      try {
        call(context, job, worker);
      } catch (...) {
        if (!failed.test_and_set()) failure = std::current_exception();
      }
    }
  };
  lent_(std::min(threads_, count), std::cref(serve));
  serve(0);  // Whatever the task system has left undone.
  if (failure) std::rethrow_exception(failure);
}

void ThreadPool::Dismiss() {
  if (!workers_) return;
  // A forked process has none of its parent's threads, and would wait for them for ever.
  if (workers_->process != getpid()) {
    std::ignore = workers_.release();
    return;
  }
  {
    const std::scoped_lock lock(workers_->mutex);
    workers_->dismissed = true;
  }
  workers_->Tell(workers_->posted);
  workers_.reset();
}

void ThreadPool::Run(int count, void (*call)(const void*, int, int), const void* context) {
  if (threads_ == 1 || count < 2) {
    for (int job = 0; job < count; ++job) call(context, job, 0);
    return;
  }
  if (lent_) return RunLent(count, call, context);
  if (workers_ && workers_->process != getpid()) Dismiss();
  if (!workers_) {
    workers_ = std::make_unique<Workers>();
    workers_->shares.resize(threads_);
    for (int i = 1; i < threads_; ++i) {
      try {
        workers_->threads.emplace_back(&Workers::Serve, workers_.get(), i);
      } catch (const std::system_error&) {
        break;  // The threads that did start do it all.
      }
    }
  }
  Workers& shared = *workers_;
  std::unique_lock lock(shared.mutex);
  shared.call = call;
  shared.context = context;
  shared.count = count;
  shared.taken = shared.finished = 0;
  shared.Deal();
  shared.Tell(shared.posted);
  shared.Work(0, lock);
  shared.Await(shared.done, lock, [&] { return shared.finished == count; });
  if (shared.failure) std::rethrow_exception(std::exchange(shared.failure, nullptr));
}

}  // namespace thew
