// Keeps the last few of something that is slow to make.
#pragma once

#include <cstddef>
#include <deque>
#include <mutex>
#include <string>
#include <unordered_map>

namespace thew::io {

/// Any thread may use it.
template <class Result>
class Memo {
 public:
  explicit Memo(std::size_t most) : most_(most) {}

  /// What `make()` gave for this key before, or gives now.
  template <class Make>
  Result Get(const std::string& key, const Make& make) {
    {
      const std::scoped_lock lock(mutex_);
      if (const auto found = kept_.find(key); found != kept_.end()) return found->second;
    }
    Result made = make();  // It may come back here, or wait for another thread that has.
    const std::scoped_lock lock(mutex_);
    const auto [entry, is_new] = kept_.try_emplace(key, std::move(made));
    if (is_new) order_.push_back(&entry->first);
    if (order_.size() > most_) {
      kept_.erase(kept_.find(*order_.front()));
      order_.pop_front();
    }
    return entry->second;
  }

 private:
  std::size_t most_;
  std::mutex mutex_;
  std::unordered_map<std::string, Result> kept_;
  std::deque<const std::string*> order_;
};

}  // namespace thew::io
