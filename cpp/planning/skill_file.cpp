#include "planning/skill_file.h"

#include <bit>
#include <cstring>
#include <nlohmann/json.hpp>

#include "base/digest.h"
#include "base/names.h"

namespace thew::planning {
namespace {

using Json = nlohmann::ordered_json;

static_assert(std::endian::native == std::endian::little);

constexpr int kVersion = 1;
constexpr std::size_t kMostKeys = 256;
constexpr int kMostLayers = 8;
constexpr int kMostWires = 1024;
constexpr int kLongestPeriod = 240;
constexpr float kLargestWeight = 1e6F;

Json Parsed(std::string_view text) {
  std::size_t keys = 0;
  return Json::parse(text, [&](int depth, Json::parse_event_t event, const Json&) {
    Require(depth < 8 && (keys += event == Json::parse_event_t::key ? 1 : 0) < kMostKeys,
            "its header is too intricate");
    return true;
  });
}

/// Turns the library's complaints about a document into ours.
template <class Read>
auto Checked(const Read& read) {
  try {
    return read();
  } catch (const Json::exception& error) {
    throw std::invalid_argument(Text("the skill is damaged (", error.what(), ")"));
  }
}

int Whole(double number, int lowest, int highest) {
  Require(number >= lowest && number <= highest && number == std::floor(number),
          "the skill is damaged: it has ", number, " in the place of a whole number from ", lowest,
          " to ", highest);
  return static_cast<int>(number);
}

Json Listed(std::span<const Node> nodes) {
  Json list = Json::array();
  for (const Node node : nodes) list.push_back(node.index);
  return list;
}

Formula FormulaIn(const Tensors& tensors, const Json& document) {
  std::vector<Instruction> instructions;
  for (const auto& row : tensors.Get("formula", -1, 5).rowwise()) {
    const auto operand = [&](int k) { return Whole(row[k], 0, Formula::kMostInstructions); };
    instructions.push_back(
        {static_cast<Operation>(Whole(row[0], 0, static_cast<int>(Operation::kLog))), operand(1),
         operand(2), operand(3), row[4]});
  }
  return {instructions, document.at("names").get<std::vector<std::string>>()};
}

SkillSpec ReadSpec(const Tensors& tensors, const Json& document) {
  SkillSpec spec{.name = document.at("name"),
                 .cost = {.formula = FormulaIn(tensors, document),
                          .inputs = document.at("inputs"),
                          .is_symmetric = document.at("symmetric")},
                 .period = Whole(document.at("period"), 1, kLongestPeriod),
                 .is_practised = document.at("practised")};
  if (document.contains("duration")) spec.duration = document.at("duration");
  Require(spec.duration.value_or(1.0) > 0.0, "the skill is damaged at its duration");
  Cost& cost = spec.cost;
  const auto node = [&](const Json& index) {
    return Node{Whole(index, 0, static_cast<int>(cost.formula.instructions().size()) - 1)};
  };
  for (const Json& term : document.at("terms"))
    cost.terms.push_back(
        {CheckedName(term.at(0).get<std::string>(), "term"), node(term.at(1)), term.at(2)});
  if (!document.at("done").is_null()) cost.done = node(document.at("done"));
  if (!document.at("failed").is_null()) cost.failed = node(document.at("failed"));
  for (const int half : {0, 1}) {
    for (const Json& index : document.at("senses").at(half))
      spec.observations[half].push_back(node(index));
    spec.body_observation_counts[half] = Whole(document.at("body_senses").at(half), 0,
                                               static_cast<int>(spec.observations[half].size()));
  }
  for (const Json& wire : document.at("wires"))
    spec.wires.push_back(
        {Whole(wire.at(0), Wire::kAlways, kActionCount - 1), wire.at(1), wire.at(2)});
  const auto is_modest = [](double x) { return std::abs(x) <= kLargestWeight; };
  Require(std::ssize(cost.terms) <= Cost::kMostTerms &&
              std::ranges::count(cost.terms, false, &Cost::Term::is_manner) <= kMostWants &&
              std::ssize(spec.wires) <= kMostWires &&
              std::ranges::all_of(spec.wires, is_modest, &Wire::gain) &&
              std::ranges::all_of(
                  cost.inputs,
                  [&](const Cost::Range& range) { return std::ranges::all_of(range, is_modest); }),
          "the skill is damaged at its terms, its wires or its inputs");
  spec.policy = NetworkIn(tensors, "policy", spec.inputs());
  return spec;
}

}  // namespace

const Rows& Tensors::Get(const std::string& name, Eigen::Index rows, Eigen::Index columns) const {
  const auto found = matrices.find(name);
  Require(found != matrices.end() && (rows < 0 || found->second.rows() == rows) &&
              (columns < 0 || found->second.cols() == columns),
          "the skill is damaged at ", name);
  return found->second;
}

std::string Packed(const Tensors& tensors) {
  Json header{{"__metadata__", tensors.texts}};
  std::string data;
  for (const auto& [name, matrix] : tensors.matrices) {
    const std::size_t start = data.size();
    data.append(reinterpret_cast<const char*>(matrix.data()), matrix.size() * sizeof(float));
    header[name] = {{"dtype", "F32"},
                    {"shape", {matrix.rows(), matrix.cols()}},
                    {"data_offsets", {start, data.size()}}};
  }
  std::string text = header.dump();
  text.resize((text.size() + 7) / 8 * 8, ' ');
  const auto size = std::bit_cast<std::array<char, 8>>(std::uint64_t{text.size()});
  return std::string(size.data(), size.size()) + text + data;
}

Tensors Unpacked(std::string_view bytes) {
  std::uint64_t size = 0;
  Require(bytes.size() > sizeof(size) && bytes[sizeof(size)] == '{', "not a Thew skill");
  std::memcpy(&size, bytes.data(), sizeof(size));
  Require(size <= bytes.size() - sizeof(size), "not a Thew skill, or one that was cut short");
  return Checked([&] {
    const Json header = Parsed(bytes.substr(sizeof(size), size));
    const std::string_view data = bytes.substr(sizeof(size) + size);
    Tensors tensors;
    std::size_t used = 0;
    for (const auto& [name, entry] : header.items()) {
      if (name == "__metadata__") {
        tensors.texts = entry;
        continue;
      }
      const Eigen::Index rows = Whole(entry.at("shape").at(0), 0, Formula::kMostInstructions);
      const Eigen::Index columns = Whole(entry.at("shape").at(1), 0, Network::kWidest);
      const std::size_t start =
          Whole(entry.at("data_offsets").at(0), 0, std::numeric_limits<int>::max());
      const std::size_t length = rows * columns * sizeof(float);
      Require(entry.at("dtype") == "F32" && start + length <= data.size() &&
                  (used += length) <= data.size(),
              "the skill is cut short, or damaged at ", name);
      Rows& matrix = tensors.matrices[name] = Rows(rows, columns);
      std::copy_n(data.data() + start, length, reinterpret_cast<char*>(matrix.data()));
      Require(matrix.allFinite(), "the skill is damaged at ", name);
    }
    return tensors;
  });
}

void PutNetwork(const std::string& name, const Network& network, Tensors& tensors) {
  for (int i = 0; const Network::Layer& layer : network.layers) {
    const std::string start = Text(name, ".", i++);
    tensors.matrices[start + ".even"] = layer.weights[0];
    tensors.matrices[start + ".odd"] = layer.weights[1];
    tensors.matrices[start + ".bias"] = layer.bias;
  }
}

Network NetworkIn(const Tensors& tensors, const std::string& name, int inputs) {
  Network network;
  Eigen::Index size = inputs;
  for (int i = 0;
       i == 0 || (i < kMostLayers && tensors.matrices.contains(Text(name, ".", i, ".bias"))); ++i) {
    const std::string start = Text(name, ".", i);
    const Rows& bias = tensors.Get(start + ".bias", 1, -1);
    Require(size > 0 && size <= Network::kWidest && bias.cols() % Product::kColumnStep == 0,
            "the skill is damaged at ", start);
    network.layers.push_back({{tensors.Get(start + ".even", size, bias.cols()),
                               tensors.Get(start + ".odd", size, bias.cols())},
                              bias});
    size = bias.cols();
  }
  Require(2 * size == kActionCount, "the skill is damaged at its ", name);
  return network;
}

Tensors TensorsOf(const SkillSpec& spec) {
  const Cost& cost = spec.cost;
  const auto flag = [](const std::optional<Node>& node) {
    return node ? Json(node->index) : Json();
  };
  Json document{{"name", spec.name},
                {"practised", spec.is_practised},
                {"period", spec.period},
                {"symmetric", cost.is_symmetric},
                {"terms", Json::array()},
                {"done", flag(cost.done)},
                {"failed", flag(cost.failed)},
                {"inputs", cost.inputs},
                {"senses", {Listed(spec.observations[0]), Listed(spec.observations[1])}},
                {"body_senses", spec.body_observation_counts},
                {"wires", Json::array()},
                {"names", cost.formula.names()}};
  if (spec.duration) document["duration"] = *spec.duration;
  for (const Cost::Term& term : cost.terms)
    document["terms"].push_back({term.name, term.rate.index, term.is_manner});
  for (const Wire& wire : spec.wires)
    document["wires"].push_back({wire.action, wire.joint, wire.gain});

  Tensors tensors{
      .texts = {{"format", "thew-skill"},
                {"version", Text(kVersion)},
                {"technique", document.dump(-1, ' ', false, Json::error_handler_t::replace)}}};
  Rows& formula = tensors.matrices["formula"] = Rows(cost.formula.instructions().size(), 5);
  for (int row = 0;
       const auto& [operation, first, second, third, constant] : cost.formula.instructions())
    formula.row(row++)
        << Eigen::RowVector4i(static_cast<int>(operation), first, second, third).cast<float>(),
        constant;
  PutNetwork("policy", spec.policy, tensors);
  Seal(tensors);
  return tensors;
}

void Seal(Tensors& tensors) {
  const std::string bytes = Packed(tensors);
  tensors.texts["checksum"] = Text(std::hex, Digest(std::as_bytes(std::span(bytes))));
}

void CheckSeal(const Tensors& tensors, std::initializer_list<std::string_view> sealed) {
  if (tensors.TextOf("checksum").empty()) return;
  const auto is_other = [&](const auto& entry) {
    return std::ranges::none_of(sealed, [&](auto name) { return entry.first.starts_with(name); });
  };
  Tensors again = tensors;
  std::erase_if(again.matrices, is_other);
  std::erase_if(again.texts, is_other);
  Seal(again);
  Require(tensors.TextOf("checksum") == again.TextOf("checksum"),
          "the skill is damaged: it does not match its checksum");
}

SkillSpec SpecIn(const Tensors& tensors) {
  Require(tensors.TextOf("format") == "thew-skill", "not a Thew skill");
  Require(tensors.TextOf("version") == Text(kVersion), "skill version ",
          Quoted(tensors.TextOf("version")), " needs a newer Thew; this one reads version ",
          kVersion);
  SkillSpec spec = Checked([&] { return ReadSpec(tensors, Parsed(tensors.TextOf("technique"))); });
  CheckSeal(tensors, {"format", "version", "technique", "formula", "policy."});
  return spec;
}

}  // namespace thew::planning
