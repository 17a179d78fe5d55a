#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <functional>
#include <iomanip>
#include <limits>
#include <map>
#include <numeric>
#include <optional>
#include <vector>

#include "base/errors.h"
#include "io/limits.h"

namespace thew::io {
namespace {

/// The time that MuJoCo takes to make copies, and to solve for them, goes with their square.
constexpr int kMostCopies = 5000;
constexpr int kMostElements = 50'000;
/// Bytes that a model asks for by a size, and does not spell out.
constexpr int kMostReserved = 1 << 26;
/// Attributes that reserve room for each of many things start so.
constexpr auto kCounts =
    std::to_array<std::string_view>({"nkey", "nuser_", "nsample", "dim", "nchannel", "actdim"});
constexpr int kMostCount = 1000;
constexpr std::string_view kSpaces = " \t\n\v\f\r";

struct Tag {
  [[nodiscard]] std::string_view Word(std::string_view attribute) const {
    const auto found = attributes.find(attribute);
    return found != attributes.end() ? found->second : "";
  }
  /// At least 1 each.
  [[nodiscard]] std::vector<double> Sizes(std::string_view attribute) const {
    std::vector<double> sizes;
    const std::string_view text = Word(attribute);
    for (std::size_t at = text.find_first_not_of(kSpaces); at < text.size();) {
      const std::size_t end = std::min(text.find_first_of(kSpaces, at), text.size());
      const char* last = text.data() + end;
      double size = 0.0;
      const auto read = std::from_chars(text.data() + at + (text[at] == '+' ? 1 : 0), last, size);
      Require(read.ptr == last && read.ec == std::errc(), attribute, " must be plain numbers");
      sizes.push_back(std::max(1.0, std::abs(size)));
      at = text.find_first_not_of(kSpaces, end);
    }
    return sizes;
  }
  [[nodiscard]] double Product(std::string_view attribute) const {
    const std::vector<double> sizes = Sizes(attribute);
    return std::reduce(sizes.begin(), sizes.end(), 1.0, std::multiplies());
  }

  std::string_view name;
  std::map<std::string_view, std::string_view> attributes;
  bool opens = true;
  bool closes = false;
};

/// MuJoCo makes its copies while it parses, so the tags have to be seen before it is called.
class Tags {
 public:
  explicit Tags(std::string_view text) : rest_(text) {}

  std::optional<Tag> Next() {
    while (rest_.find('<') != std::string_view::npos) {
      Until("<");
      Require(!rest_.starts_with("!ENTITY"), "the model cannot declare XML entities");
      if (Take("!--")) {
        Until("-->");
      } else if (Take("![CDATA[")) {
        Until("]]>");
      } else if (Take("?")) {
        Until("?>");
      } else if (Take("!")) {
        Cut(rest_.find_first_of("<>"));
      } else {
        return Element();
      }
    }
    return std::nullopt;
  }

 private:
  bool Take(std::string_view start) {
    const bool is_there = rest_.starts_with(start);
    if (is_there) rest_.remove_prefix(start.size());
    return is_there;
  }
  std::string_view Cut(std::size_t size) {
    Require(size < rest_.size(), "the model is not XML: it ends inside a tag");
    const std::string_view cut = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return cut;
  }
  std::string_view Until(std::string_view end) {
    const std::string_view cut = Cut(rest_.find(end));
    Take(end);
    return cut;
  }
  void SkipSpaces() { Cut(rest_.find_first_not_of(kSpaces)); }
  std::string_view Name() {
    const std::string_view name = Cut(rest_.find_first_of(" \t\n\v\f\r/>=<\"'!"));
    Require(!name.empty(), "the model is not XML: a name is missing before ", rest_.substr(0, 1));
    SkipSpaces();
    return name;
  }

  Tag Element() {
    Tag tag;
    tag.closes = Take("/");
    tag.opens = !tag.closes;
    tag.name = Name();
    while (!Take(">")) {
      if (Take("/>")) {
        tag.closes = true;
        break;
      }
      const std::string_view attribute = Name();
      const bool is_set = Take("=");
      SkipSpaces();
      Require(tag.opens && is_set && (rest_[0] == '"' || rest_[0] == '\''),
              "the model is not XML: ", attribute, " needs a value in quotes");
      tag.attributes.emplace(attribute, Until(Cut(1)));
      SkipSpaces();
    }
    return tag;
  }

  std::string_view rest_;
};

double BytesReservedBy(const Tag& tag) {
  if (tag.name == "mesh" && tag.attributes.contains("builtin")) {
    // A sphere's number is how often each face is split in four. Others give a resolution.
    double most = 1.0;
    for (const double size : tag.Sizes("params")) most = std::max(most, size);
    const std::string_view shape = tag.Word("builtin");
    const bool is_split = shape == "sphere" || shape.find('&') != std::string_view::npos;
    return 1e4 * (is_split ? std::pow(4.0, most) : most * most / 10.0);
  }
  if (tag.name == "texture")
    return 4.0 * tag.Product("width") *
           (tag.Word("type") == "2d" ? tag.Product("height") : 6.0 * tag.Product("width"));
  if (tag.name == "hfield") return 16.0 * tag.Product("nrow") * tag.Product("ncol");
  if (tag.name == "numeric") return 8.0 * tag.Product("size");
  return tag.name == "size" ? 8.0 * tag.Product("nuserdata") : 0.0;
}

void CheckTag(const Tag& tag) {
  bool is_outside = tag.name == "extension" || tag.name == "plugin";
  for (const auto& entry : tag.attributes) {
    const std::string_view name = entry.first;
    is_outside = is_outside || name.starts_with("file");
    if (std::ranges::any_of(kCounts, [&](auto start) { return name.starts_with(start); }))
      Require(tag.Product(name) <= kMostCount, name, " can be at most ", kMostCount);
  }
  Require(!is_outside, "<", tag.name,
          "> refers to something outside the model; give meshes by their vertices, and use no "
          "include or plugin");
}

void CheckExpansion(std::string_view text, double most_elements, double most_reserved) {
  double copies = 0.0;
  double elements = 0.0;
  double reserved = 0.0;
  std::vector open{1.0};  // How often each element that is open will be made.
  Tags tags(text);
  while (const std::optional<Tag> tag = tags.Next()) {
    if (tag->opens) {
      CheckTag(*tag);
      const bool repeats =
          tag->name == "replicate" || tag->name == "composite" || tag->name == "flexcomp";
      const double times = open.emplace_back(open.back() * (repeats ? tag->Product("count") : 1.0));
      elements += times;
      copies += times - 1.0;
      reserved += times * BytesReservedBy(*tag);
    }
    if (!tag->closes) continue;
    open.pop_back();
    Require(!open.empty(), "the model is not XML: </", tag->name, "> closes nothing");
  }
  Require(copies <= kMostCopies && elements <= most_elements, "a model can have at most ",
          kMostElements, " elements, of which ", kMostCopies, " are copies, and this would have ",
          std::fixed, std::setprecision(0), elements);
  Require(reserved <= most_reserved, "a model's textures, fields and meshes can take at most ",
          kMostReserved >> 20, " MiB");
}

}  // namespace

void CheckAttachedMjcf(std::string_view text) {
  Require(text.size() <= kLargestMjcf, "a model can be at most ", kLargestMjcf >> 20U, " MiB");
  CheckExpansion(text, kMostElements, kMostReserved);
}

void CheckStoredMjcf(std::string_view text) {
  CheckExpansion(text, std::numeric_limits<double>::infinity(),
                 4.0 * kMostReserved + 8.0 * static_cast<double>(text.size()));
}

}  // namespace thew::io
