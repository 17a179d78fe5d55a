// One walk over a state's named fields serves saving, loading and hashing.
#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/errors.h"
#include "base/math.h"

namespace thew {

/// Each state struct has a `Visit(Archive&)` that hands over every one of its fields. A reading
/// archive overwrites them. The names are part of the snapshot format.
class Archive {
 public:
  Archive() = default;
  Archive(const Archive&) = delete;
  Archive& operator=(const Archive&) = delete;
  virtual ~Archive() = default;

  void Field(std::string_view name, double& value) { Numbers(name, {&value, 1}); }

  void Field(std::string_view name, bool& flag) { Integer(name, flag, false, true); }

  template <class Derived>
  void Field(std::string_view name, Eigen::PlainObjectBase<Derived>& values) {
    Numbers(name, {values.data(), static_cast<std::size_t>(values.size())});
  }

  template <std::size_t kSize>
  void Field(std::string_view name, std::array<double, kSize>& values) {
    Numbers(name, values);
  }

  /// A number or a vector that may be absent.
  template <class Value>
  void Field(std::string_view name, std::optional<Value>& value) {
    bool held = value.has_value();
    Field(name, held);
    if (!held) return value.reset();
    Field(std::string(name) + "/value", value ? *value : value.emplace());
  }

  /// A whole number. The bounds keep a damaged file from putting a bad index into the state.
  template <class Whole>
  void Integer(std::string_view name, Whole& value, Whole lowest, Whole highest) {
    auto number = static_cast<double>(value);
    Field(name, number);
    Require(number >= static_cast<double>(lowest) && number <= static_cast<double>(highest) &&
                number == std::floor(number),
            "snapshot: ", path_, name, " cannot be ", number);
    value = static_cast<Whole>(number);
  }

  /// One of an enumeration that runs from zero to `last`.
  template <class Enum>
  void Choice(std::string_view name, Enum& value, Enum last) {
    auto index = static_cast<int>(value);
    Integer(name, index, 0, static_cast<int>(last));
    value = static_cast<Enum>(index);
  }

  /// A nested struct, whose fields get `name/` before their names.
  template <class Part>
  void Group(std::string_view name, Part& part) {
    const std::size_t length = path_.size();
    path_.append(name).push_back('/');
    part.Visit(*this);
    path_.resize(length);
  }

  template <class Part>
  void Group(std::string_view name, std::optional<Part>& part) {
    bool held = part.has_value();
    Field(name, held);
    if (held) {
      Group(name, part ? *part : part.emplace());
    } else {
      part.reset();
    }
  }

  /// At most `most` structs.
  template <class Part>
  void List(std::string_view name, std::vector<Part>& parts, int most) {
    auto count = static_cast<int>(parts.size());
    Integer(name, count, 0, most);
    parts.resize(count);
    for (int i = 0; i < count; ++i) Group(std::string(name) + "/" + std::to_string(i), parts[i]);
  }

  /// False for a reader that leaves controllers with fresh working memory.
  [[nodiscard]] virtual bool WantsControllerMemory() const { return true; }

 protected:
  virtual void Numbers(std::string_view name, std::span<double> values) = 0;
  [[nodiscard]] std::string FullName(std::string_view name) const {
    return path_ + std::string(name);
  }

 private:
  std::string path_;
};

}  // namespace thew
