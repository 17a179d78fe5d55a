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

struct Crew::Hands {
  /// The jobs that are left of a seat's own.
  struct Share {
    int begin = 0;
    int end = 0;

    [[nodiscard]] int size() const { return end - begin; }
  };

  /// A seat gets the same jobs each time, and so finds their data in its own cache.
  void Deal() {
    const int seats = std::min(static_cast<int>(shares.size()), count);
    std::ranges::fill(shares, Share{});
    for (int job = 0, seat = 0; seat < seats; ++seat) {
      shares[seat] = {job, job + (count - job) / (seats - seat)};
      job = shares[seat].end;
    }
  }

  [[nodiscard]] bool HasJobFor(int seat) const { return taken < count && seat < count; }

  /// One that has none left of its own takes from the far end of the largest share.
  int Take(int seat) {
    ++taken;
    if (shares[seat].size() > 0) return shares[seat].begin++;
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
  void Work(int seat, std::unique_lock<std::mutex>& lock) {
    while (HasJobFor(seat)) {
      const int job = Take(seat);
      lock.unlock();
      std::exception_ptr thrown;
      try {
        call(context, job, seat);
      } catch (...) {
        thrown = std::current_exception();
      }
      lock.lock();
      if (!failure) failure = thrown;
      if (++finished == count) Tell(done);
    }
  }

  void Serve(int seat) {
    std::unique_lock lock(mutex);
    while (!dismissed) {
      Work(seat, lock);
      Await(posted, lock, [&] { return dismissed || HasJobFor(seat); });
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

Crew::Crew(int threads) : threads_(threads) {}

Crew::Crew(Crew&& other) noexcept = default;

Crew::~Crew() { Dismiss(); }

void Crew::Resize(int threads) {
  constexpr int kMostThreads = 1024;
  Require(threads >= 1 && threads <= kMostThreads, "threads must be from 1 to ", kMostThreads);
  Dismiss();
  threads_ = threads;
}

void Crew::Dismiss() {
  if (!hands_) return;
  // A forked process has none of its parent's threads, and would wait for them for ever.
  if (hands_->process != getpid()) {
    std::ignore = hands_.release();
    return;
  }
  {
    const std::scoped_lock lock(hands_->mutex);
    hands_->dismissed = true;
  }
  hands_->Tell(hands_->posted);
  hands_.reset();
}

void Crew::Run(int count, void (*call)(const void*, int, int), const void* context) {
  if (threads_ == 1 || count < 2) {
    for (int job = 0; job < count; ++job) call(context, job, 0);
    return;
  }
  if (hands_ && hands_->process != getpid()) Dismiss();
  if (!hands_) {
    hands_ = std::make_unique<Hands>();
    hands_->shares.resize(threads_);
    for (int i = 1; i < threads_; ++i) {
      try {
        hands_->threads.emplace_back(&Hands::Serve, hands_.get(), i);
      } catch (const std::system_error&) {
        break;  // The threads that did start do it all.
      }
    }
  }
  Hands& hands = *hands_;
  std::unique_lock lock(hands.mutex);
  hands.call = call;
  hands.context = context;
  hands.count = count;
  hands.taken = hands.finished = 0;
  hands.Deal();
  hands.Tell(hands.posted);
  hands.Work(0, lock);
  hands.Await(hands.done, lock, [&] { return hands.finished == count; });
  if (hands.failure) std::rethrow_exception(std::exchange(hands.failure, nullptr));
}

}  // namespace thew
