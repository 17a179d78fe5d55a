// Builds XML one tag at a time.
#pragma once

#include <array>
#include <charconv>
#include <string>
#include <string_view>
#include <vector>

#include "base/math.h"

namespace thew::physics {

class Xml {
 public:
  Xml& Open(std::string_view tag) {
    text_.append("<").append(tag);
    return *this;
  }
  Xml& Set(std::string_view key, std::string_view value) {
    text_.append(" ").append(key).append("=\"");
    for (const char letter : value) AppendEscaped(letter);
    text_.push_back('"');
    return *this;
  }
  template <class... Values>
  Xml& Numbers(std::string_view key, const Values&... values) {
    std::string list;
    (AppendNumbers(list, values), ...);
    list.pop_back();
    return Set(key, list);
  }
  void Children() { text_.append(">\n"); }
  void End() { text_.append("/>\n"); }
  void Close(std::string_view tag) { text_.append("</").append(tag).append(">\n"); }
  void Literal(std::string_view text) { text_.append(text); }
  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  void AppendEscaped(char letter) {
    if (std::string_view("<>&\"").find(letter) == std::string_view::npos) {
      text_.push_back(letter);
    } else {
      text_.append("&#").append(std::to_string(static_cast<int>(letter))).push_back(';');
    }
  }
  static void AppendNumbers(std::string& list, double value) {
    std::array<char, 32> digits{};
    // MuJoCo's parser refuses subnormal numbers.
    const double normal = std::isnormal(value) ? value : 0.0;
    list.append(digits.data(), std::to_chars(digits.begin(), digits.end(), normal).ptr);
    list.push_back(' ');
  }
  static void AppendNumbers(std::string& list, const Vec3& values) {
    for (const double value : values) AppendNumbers(list, value);
  }
  static void AppendNumbers(std::string& list, const std::vector<double>& values) {
    for (const double value : values) AppendNumbers(list, value);
  }
  static void AppendNumbers(std::string& list, const Quat& quat) {
    AppendNumbers(list, quat.w());
    AppendNumbers(list, Vec3(quat.vec()));
  }

  std::string text_;
};

}  // namespace thew::physics
