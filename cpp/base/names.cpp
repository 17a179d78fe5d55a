#include "base/names.h"

#include <array>
#include <bit>
#include <iomanip>
#include <ranges>
#include <utility>

namespace thew {
namespace {

constexpr std::size_t kMostListed = 24;
constexpr std::size_t kMostOffered = 4;
constexpr std::size_t kMostAlike = 3;
constexpr double kAlike = 0.6;
constexpr int kLongestName = 64;

/// Everyday words for what has another name here.
constexpr auto kMeant =
    std::to_array<std::pair<std::string_view, std::string_view>>({{"chest", "spine_upper"},
                                                                  {"torso", "spine_upper"},
                                                                  {"trunk", "spine_upper"},
                                                                  {"hips", "pelvis"}});

Unicode lent_unicode;

bool IsAscii(std::string_view text) {
  return std::ranges::all_of(text, [](unsigned char c) { return c < 0x80; });
}

std::string Trimmed(std::string_view text) {
  constexpr std::string_view kSpaces = " \t\n\r\f\v";
  text.remove_prefix(std::min(text.find_first_not_of(kSpaces), text.size()));
  return std::string(text.substr(0, text.find_last_not_of(kSpaces) + 1));
}

/// With the bytes of each letter of UTF-8 in one number.
std::u32string Letters(std::string_view text) {
  std::u32string letters;
  for (const unsigned char byte : text) {
    if (letters.empty() || byte >> 6 != 2) letters.push_back(0);
    letters.back() = letters.back() << 8 | byte;
  }
  return letters;
}

/// The share of both that is their longest common subsequence.
double Likeness(const std::u32string& a, const std::u32string& b) {
  if (a.size() > 3 * b.size()) return 0.0;
  std::vector<int> longest(b.size() + 1);
  for (const char32_t letter : a) {
    int diagonal = 0;
    for (std::size_t k = 1; k <= b.size(); ++k) {
      const int next = letter == b[k - 1] ? diagonal + 1 : std::max(longest[k], longest[k - 1]);
      diagonal = std::exchange(longest[k], next);
    }
  }
  return 2.0 * longest.back() / static_cast<double>(std::max<std::size_t>(a.size() + b.size(), 1));
}

/// The positions of the names that may have been meant, the likeliest first.
std::vector<int> NearestNames(std::string wanted, const std::vector<std::string>& names) {
  const std::u32string letters = Letters(wanted);
  std::vector<std::pair<double, int>> alike;
  for (int i = 0; i < std::ssize(names); ++i) {
    const bool meant =
        std::ranges::count(kMeant, decltype(kMeant)::value_type(wanted, names[i])) > 0;
    const double likeness = meant ? 2.0 : Likeness(letters, Letters(names[i]));
    if (likeness >= kAlike) alike.emplace_back(-likeness, i);
  }
  std::ranges::sort(alike);
  std::vector<int> nearest;
  for (const auto& [_, i] : alike | std::views::take(kMostAlike)) nearest.push_back(i);

  // The words may be in another order, as in "left_knee", or only some of them may be there.
  std::ranges::replace(wanted, ' ', '_');
  for (int i = 0; i < std::ssize(names) && nearest.size() < kMostOffered; ++i) {
    const auto has = [&](const auto& word) {
      return word.size() > 2 && !std::ranges::search(names[i], word).empty();
    };
    if (std::ranges::count(nearest, i) == 0 &&
        std::ranges::any_of(std::views::split(wanted, '_'), has))
      nearest.push_back(i);
  }
  return nearest;
}

/// Whether it is UTF-8 with no control code, surrogate or non-character that XML refuses.
bool IsPlainText(std::string_view text) {
  for (std::size_t i = 0; i < text.size();) {
    const auto first = static_cast<unsigned char>(text[i++]);
    const int ones = std::countl_one(first);
    if (ones == 1 || ones > 4) return false;
    char32_t code = first & (0x7fU >> ones);
    for (int k = 1; k < ones; ++k, ++i) {
      if (i == text.size() || std::countl_one(static_cast<unsigned char>(text[i])) != 1)
        return false;
      code = code << 6U | (static_cast<unsigned char>(text[i]) & 0x3fU);
    }
    if (code < 0x20 || (code >= 0x7f && code < 0xa0) || (code >= 0xd800 && code < 0xe000) ||
        code == 0xfffe || code == 0xffff) {
      return false;
    }
  }
  return true;
}

}  // namespace

void LendUnicode(const Unicode& unicode) { lent_unicode = unicode; }

std::string Fold(std::string_view name) {
  if (lent_unicode.fold != nullptr && !IsAscii(name)) return lent_unicode.fold(name);
  std::string folded = Trimmed(name);
  for (char& c : folded) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return folded;
}

std::string Quoted(std::string_view text) {
  const char quote = text.find('\'') == std::string_view::npos ? '\'' : '"';
  std::ostringstream quoted;
  quoted.imbue(std::locale::classic());
  quoted << quote << std::hex << std::setfill('0');
  for (const char c : text) {
    if (c >= 0 && c < ' ') {
      quoted << "\\x" << std::setw(2) << int{c};
    } else {
      quoted << c;
    }
  }
  return quoted.str() + quote;
}

std::string Joined(std::span<const std::string_view> words, std::string_view separator) {
  std::string text;
  for (std::size_t i = 0; i < words.size(); ++i)
    text.append(i > 0 ? separator : "").append(words[i]);
  return text;
}

int FindName(std::string_view name, std::span<const std::string_view> valid) {
  auto found = std::ranges::find(valid, name);
  if (found == valid.end()) found = std::ranges::find(valid, Fold(name), Fold);
  return found == valid.end() ? -1 : static_cast<int>(found - valid.begin());
}

void RefuseName(std::string_view name, std::span<const std::string_view> valid,
                std::string_view what) {
  std::vector<std::string> words(valid.size());
  std::ranges::transform(valid, words.begin(), Fold);
  const std::vector<int> nearest = NearestNames(Fold(name), words);
  const std::string start = Text("unknown ", what, " ", Quoted(name), "; ");
  if (valid.empty()) throw UnknownName(start + "there are none");
  words.clear();
  for (const int i : nearest) words.push_back(Quoted(valid[i]));
  if (!words.empty())
    throw UnknownName(start + "did you mean " + Joined(NamesOf(words), " or ") + "?");
  for (const std::string_view each : valid | std::views::take(kMostListed))
    words.push_back(each.find(',') == std::string_view::npos ? std::string(each) : Quoted(each));
  if (valid.size() > kMostListed) words.emplace_back("...");
  throw UnknownName(start + "choose from " + Joined(NamesOf(words)));
}

std::string CheckedText(std::string_view text, std::string_view field) {
  const std::string composed = lent_unicode.compose != nullptr && !IsAscii(text)
                                   ? lent_unicode.compose(text)
                                   : Trimmed(text);
  Require(IsPlainText(composed), field,
          " cannot hold control codes or broken Unicode: ", Quoted(text));
  return composed;
}

std::string CheckedName(std::string_view name, std::string_view what) {
  const std::string field = Text("a ", what, "'s name");
  std::string checked = CheckedText(name, field);
  const auto letters =
      std::ranges::count_if(checked, [](unsigned char c) { return std::countl_one(c) != 1; });
  Require(letters <= kLongestName && checked.find_first_not_of('.') != std::string::npos, field,
          " needs 1 to ", kLongestName, " letters, not ", Quoted(checked));
  Require(checked.find_first_of("/\\") == std::string::npos, field,
          " cannot hold slashes: ", Quoted(checked));
  return checked;
}

}  // namespace thew
