#include "world/crew.h"

#include <unistd.h>

#include <condition_variable>
#include <exception>
#include <mutex>
#include <system_error>
#include <thread>
#include <tuple>
#include <utility>
#include <vector>

#include "physics/errors.h"

namespace thew {

struct Crew::Hands {
  /// Takes jobs until none is left. @pre `lock` is held.
  void Work(std::unique_lock<std::mutex>& lock) {
    while (next < count) {
      const int job = next++;
      lock.unlock();
      std::exception_ptr thrown;
      try {
        call(context, job);
      } catch (...) {
        thrown = std::current_exception();
      }
      lock.lock();
      if (!failure) failure = thrown;
      if (++finished == count) done.notify_one();
    }
  }

  void Serve() {
    std::unique_lock lock(mutex);
    while (!dismissed) {
      Work(lock);
      posted.wait(lock, [&] { return dismissed || next < count; });
    }
  }

  pid_t process = getpid();
  std::mutex mutex;
  std::condition_variable posted;
  std::condition_variable done;
  void (*call)(const void*, int) = nullptr;
  const void* context = nullptr;
  int count = 0;
  int next = 0;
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
  hands_->posted.notify_all();
  hands_.reset();
}

void Crew::Run(int count, void (*call)(const void*, int), const void* context) {
  if (threads_ == 1 || count < 2) {
    for (int job = 0; job < count; ++job) call(context, job);
    return;
  }
  if (hands_ && hands_->process != getpid()) Dismiss();
  if (!hands_) {
    hands_ = std::make_unique<Hands>();
    for (int i = 1; i < threads_; ++i) {
      try {
        hands_->threads.emplace_back(&Hands::Serve, hands_.get());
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
  hands.next = hands.finished = 0;
  hands.posted.notify_all();
  hands.Work(lock);
  hands.done.wait(lock, [&] { return hands.finished == count; });
  if (hands.failure) std::rethrow_exception(std::exchange(hands.failure, nullptr));
}

}  // namespace thew
