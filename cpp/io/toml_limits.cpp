#include <algorithm>

#include "base/errors.h"
#include "io/limits.h"

namespace thew::io {
namespace {

constexpr int kMostKeyParts = 16;
/// A parser's time and memory go with the square of a dotted key's parts. This bounds their sum.
constexpr int kMostKeyCost = 1 << 18;

/// The position of its last quote. One that is not closed ends with its line, or with the text.
std::size_t EndOfString(std::string_view text, std::size_t start) {
  const char quote = text[start];
  const std::string_view triple = quote == '"' ? R"(""")" : "'''";
  const bool is_long = text.substr(start).starts_with(triple);
  for (std::size_t at = start + (is_long ? triple.size() : 1); at < text.size(); ++at) {
    if (text[at] == '\\' && quote == '"') {
      ++at;
    } else if (!is_long && (text[at] == quote || text[at] == '\n')) {
      return at;
    } else if (text.substr(at).starts_with(triple)) {
      // Two more may belong to its content.
      return std::min(text.find_first_not_of(quote, at), at + 5) - 1;
    }
  }
  return text.size();
}

}  // namespace

void CheckToml(std::string_view text) {
  Require(text.size() <= kLargestToml, "a TOML file can be at most ", kLargestToml >> 20U, " MiB");
  // Outside strings and comments, only a key has two dots with no punctuation between them.
  int dots = 0;
  int cost = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (letter == '"' || letter == '\'') at = EndOfString(text, at);
    if (letter == '#') at = std::min(text.find('\n', at), text.size()) - 1;
    if (std::string_view("\n=,[]{}").find(letter) != std::string_view::npos) dots = 0;
    if (letter != '.' || ++dots < 2) continue;
    cost += dots == 2 ? 4 : 2 * dots - 1;
    if (dots >= kMostKeyParts || cost > kMostKeyCost) {
      throw std::invalid_argument(Text("line ", std::ranges::count(text.substr(0, at), '\n') + 1,
                                       ": too many dotted keys, or one of over ", kMostKeyParts,
                                       " parts"));
    }
  }
}

}  // namespace thew::io
