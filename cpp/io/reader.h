// Where a table came from, and so what the files that it names are relative to.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "io/value.h"

namespace thew::io {

/// What Python or a game lends. Each has its own parser of TOML.
struct Host {
  std::function<Value(std::string_view text)> parse_toml;
  std::function<std::string(const std::filesystem::path&)> read_text;
  std::function<void(const std::string&)> warn;
};

class Reader {
 public:
  enum class Source : std::uint8_t {
    kProgram,
    kFile,    ///< It may be of an earlier release.
    kStored,  ///< Likewise. It is from a run or a pickle, and cannot name a preset or a file.
  };

  /// `host` must outlive it.
  explicit Reader(const Host& host, Source source = Source::kProgram,
                  std::filesystem::path folder = {})
      : host_(&host), source_(source), folder_(std::move(folder)) {}

  [[nodiscard]] const Host& host() const { return *host_; }
  [[nodiscard]] Source source() const { return source_; }
  [[nodiscard]] Reader Stored() const { return Reader(*host_, Source::kStored); }

  [[nodiscard]] std::filesystem::path Locate(std::string_view name) const;
  /// The table of a TOML file's text, less its `version`.
  [[nodiscard]] Value Parse(std::string_view text) const;
  /// For what that file holds. @throws std::invalid_argument if files name each other without end.
  [[nodiscard]] Reader Into(const std::filesystem::path& file) const;

 private:
  const Host* host_;
  Source source_;
  std::filesystem::path folder_;
  std::vector<std::filesystem::path> chain_;  ///< The files that are open. Each names the next.
  std::shared_ptr<int> count_;                ///< Of all that the first has led to.
};

}  // namespace thew::io
