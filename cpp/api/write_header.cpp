// The build runs this to give `thew.h` a struct for each intent of each ability.
// Usage: write_header SOURCE OUTPUT
#include <exception>
#include <fstream>
#include <iostream>
#include <nlohmann/json.hpp>
#include <sstream>

#include "base/names.h"
#include "sim/arguments.h"

namespace thew {
namespace {

constexpr std::size_t kWidth = 100;

void WriteComment(std::string_view help, std::ostream& out) {
  std::istringstream words{std::string(help)};
  std::string line = "///";
  for (std::string word; words >> word; line += " " + word) {
    if (line.size() + word.size() >= kWidth) out << std::exchange(line, "///") << "\n";
  }
  out << line << "\n";
}

std::string_view TypeOf(const control::IntentField& field) {
  using Type = control::IntentField::Type;
  switch (field.type) {
    case Type::kNumber:
      return "double";
    case Type::kMaybeNumber:
      return "std::optional<double>";
    case Type::kFlag:
      return "bool";
    case Type::kSide:
      return "Side";
    case Type::kDirection:
    case Type::kLevelDirection:
      return "Direction";
    case Type::kPlace:
      return "Vec2";
    case Type::kTarget:
      return "Target";
    case Type::kMaybeTarget:
      return "std::optional<Target>";
    case Type::kSkill:
    case Type::kCost:
      return "Skill";
    case Type::kCharacter:
      return "std::optional<std::string>";
    default:
      return "std::string";
  }
}

std::string InitialiserOf(const control::IntentKind& kind, const control::IntentField& field) {
  const sim::Argument value = field.is_required ? sim::Argument() : sim::DefaultOf(kind, field);
  if (const auto* word = std::get_if<std::string_view>(&value)) return Text(" = \"", *word, "\"");
  if (const auto* flag = std::get_if<bool>(&value)) return Text(" = ", std::boolalpha, *flag);
  if (const auto* number = std::get_if<double>(&value))
    return " = " + nlohmann::json(*number).dump();
  return "{}";
}

void WriteIntent(const control::IntentKind& kind, std::ostream& out) {
  WriteComment(kind.help, out << "\n");
  out << "struct " << kind.name << " {\n";
  Names passed;
  for (const control::IntentField& field : sim::GivenFields(kind)) {
    out << "  " << TypeOf(field) << " " << field.name << InitialiserOf(kind, field) << ";";
    out << (field.unit.empty() ? "" : Text("  ///< ", field.unit, ".")) << "\n";
    passed.push_back(field.name);
  }
  out << (passed.empty() ? "" : "\n") << "  static constexpr Intent kKind = Intent::k" << kind.name
      << ";\n"
      << "  [[nodiscard]] "
      << (passed.empty() ? "static auto Arguments()" : "auto Arguments() const")
      << " { return detail::All(" << Joined(passed) << "); }\n};\n";
}

void WriteHeader(const char* source, const char* output) {
  std::ostringstream read;
  read << std::ifstream(source).rdbuf();
  const std::string text = read.str();
  constexpr std::string_view kStart = "// clang-format off\n";
  const std::size_t start = text.find(kStart);
  const std::size_t end = text.find("// clang-format on\n");
  Require(start < end && end != std::string::npos, source, " has no place for the intents");
  std::ofstream out(output);
  out.exceptions(std::ios::failbit | std::ios::badbit);
  out << text.substr(0, start + kStart.size()) << "\nenum class Intent : std::uint8_t {\n";
  for (const control::IntentKind* kind : control::IntentKinds())
    out << "  k" << kind->name << ",\n";
  out << "};\n";
  for (const control::IntentKind* kind : control::IntentKinds()) WriteIntent(*kind, out);
  out << "\n" << text.substr(end);
}

}  // namespace
}  // namespace thew

int main(int count, char** arguments) {
  try {
    thew::Require(count == 3, "usage: write_header SOURCE OUTPUT");
    thew::WriteHeader(arguments[1], arguments[2]);
  } catch (const std::exception& error) {
    std::cerr << error.what() << "\n";
    return 1;
  }
}
