#include "io/reader.h"

#include <algorithm>
#include <cstdlib>

namespace thew::io {
namespace {

constexpr int kTomlVersion = 1;
constexpr int kLongestChain = 16;
constexpr int kMostFiles = 1024;

}  // namespace

std::filesystem::path Reader::Locate(std::string_view name) const {
  const char* home = std::getenv("HOME");  // NOLINT(concurrency-mt-unsafe): nothing here sets it.
  if (home != nullptr && name.starts_with("~/"))
    return std::filesystem::path(home) / name.substr(2);
  return folder_ / name;
}

Value Reader::Parse(std::string_view text) const {
  const Value content = host_->parse_toml(text);
  Require(!content.empty(), "the file is empty");
  Value rest = Value::object();
  for (const auto& [key, item] : content.items()) {
    if (Fold(key) != "version") {
      rest[key] = item;
    } else if (Number(item, "version") != kTomlVersion) {
      throw std::invalid_argument(
          Text("version ", Shown(item), " is unknown; this Thew reads version ", kTomlVersion));
    }
  }
  return rest;
}

Reader Reader::Into(const std::filesystem::path& file) const {
  std::error_code unreadable;  // It has just been read, and at worst has no other name.
  const std::filesystem::path real = std::filesystem::canonical(file, unreadable);
  Require(real.empty() || std::ranges::count(chain_, real) == 0,
          "the files name each other in a circle");
  Require(std::ssize(chain_) < kLongestChain, "at most ", kLongestChain,
          " files can name each other in a row");
  Reader inner(*host_, Source::kFile, file.parent_path());
  inner.count_ = count_ ? count_ : std::make_shared<int>();
  Require((*inner.count_)++ <= kMostFiles, "a file can name others at most ", kMostFiles,
          " times in all");
  inner.chain_ = chain_;
  inner.chain_.push_back(real);
  return inner;
}

}  // namespace thew::io
