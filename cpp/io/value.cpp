#include "io/value.h"

#include <algorithm>
#include <cmath>

namespace thew::io {
namespace {

constexpr std::size_t kMostShown = 6;
constexpr std::size_t kMostInRows = 1U << 20U;

std::string ShownWithin(const Value& value, int depth) {
  if (value.is_string()) return Quoted(value.get_ref<const std::string&>().substr(0, 80));
  if (value.is_binary()) return {value.get_binary().begin(), value.get_binary().end()};
  if (value.is_boolean()) return value.get<bool>() ? "True" : "False";
  if (value.is_null()) return "None";
  if (value.is_number())
    return std::isfinite(value.get<double>()) ? value.dump() : Text(value.get<double>());
  std::vector<std::string> items;
  for (const auto& [key, item] : value.items()) {
    if (depth == 0 || items.size() == kMostShown) {
      items.emplace_back("...");
      break;
    }
    items.push_back((value.is_object() ? Quoted(key) + ": " : "") + ShownWithin(item, depth - 1));
  }
  return Text(value.is_object() ? "{" : "[", Joined(NamesOf(items)), value.is_object() ? "}" : "]");
}

}  // namespace

std::string Shown(const Value& value) { return ShownWithin(value, 2); }

void RequireType(bool holds, const Value& value, std::string_view field, std::string_view wanted) {
  if (!holds) throw WrongType(Text(field, " must be ", wanted, ", not ", Shown(value)));
}

double Number(const Value& value, std::string_view field) {
  RequireType(value.is_number(), value, field, "a number");
  const auto number = value.get<double>();
  Require(std::isfinite(number), field, " must be finite, not ", number);
  return number;
}

double Positive(const Value& value, std::string_view field) {
  const double size = Number(value, field);
  Require(size > 0.0, field, " must be above zero, not ", size);
  return size;
}

double Within(const Value& value, std::string_view field, double lowest, double highest,
              std::string_view unit) {
  const double number = Number(value, field);
  Require(number >= lowest && number <= highest, field, " must be from ", lowest, " to ", highest,
          unit.empty() ? "" : " ", unit, ", not ", number);
  return number;
}

double Radians(const Value& value, std::string_view field) {
  const double angle = Number(value, field);
  Require(std::abs(angle) <= kWholeTurn, field, " is in radians and cannot be ", angle);
  return angle;
}

int Integer(const Value& value, std::string_view field, int lowest, int highest) {
  RequireType(value.is_number_integer(), value, field, "a whole number");
  Require(value.get<double>() >= lowest && value.get<double>() <= highest, field, " must be from ",
          lowest, " to ", highest, ", not ", Shown(value));
  return value.get<int>();
}

bool Flag(const Value& value, std::string_view field) {
  RequireType(value.is_boolean(), value, field, "true or false");
  return value.get<bool>();
}

const std::string& Name(const Value& value, std::string_view field) {
  RequireType(value.is_string(), value, field, "a name");
  return value.get_ref<const std::string&>();
}

std::string OneOf(const Value& value, std::string_view what, const Names& valid) {
  return std::string(valid[Choose(Name(value, what), valid, what)]);
}

const Value& Listed(const Value& value, std::string_view field) {
  RequireType(value.is_array(), value, field, "a list");
  return value;  // NOLINT(bugprone-return-const-ref-from-parameter): no caller keeps it.
}

Vector Numbers(const Value& value, std::string_view field, std::initializer_list<int> sizes) {
  if (!value.is_array() || std::ranges::count(sizes, std::ssize(value)) == 0) {
    std::string wanted;
    for (const int size : sizes) wanted += Text(wanted.empty() ? "" : " or ", size);
    RequireType(value.is_array(), value, field, wanted + " numbers");
    throw std::invalid_argument(Text(field, " must be ", wanted, " numbers, not ", value.size()));
  }
  Vector numbers(value.size());
  for (int i = 0; i < numbers.size(); ++i) numbers[i] = Number(value[i], field);
  return numbers;
}

Vec2 Pair(const Value& value, std::string_view field) { return Numbers(value, field, {2}); }

Vec3 Triple(const Value& value, std::string_view field) { return Numbers(value, field, {3}); }

Vec3 Position(const Value& value, std::string_view field) {
  const Vector given = Numbers(value, field, {2, 3});
  return {given[0], given[1], given.size() == 3 ? given[2] : 0.0};
}

Matrix Rows(const Value& value, std::string_view field, int columns) {
  const std::string wanted =
      Text(field, " must be rows of ", columns > 0 ? Text(columns) : "equally many", " numbers");
  Require(value.is_array() && !value.empty(), wanted);
  const std::size_t width = columns > 0 ? columns : value[0].size();
  Require(value.size() * width <= kMostInRows, field, " can hold at most ", kMostInRows,
          " numbers, not ", value.size() * width);
  Matrix rows(value.size(), width);
  for (int i = 0; i < rows.rows(); ++i) {
    Require(value[i].is_array() && value[i].size() == width &&
                std::ranges::all_of(value[i], &Value::is_number),
            wanted);
    for (int k = 0; k < rows.cols(); ++k) rows(i, k) = Number(value[i][k], field);
  }
  return rows;
}

Value Keyed(const Value& value, const Names& valid, std::string_view what) {
  if (!value.is_object())
    throw WrongType(Text("expected a table with a value for each ", what, ", not ", Shown(value)));
  Value keyed = Value::object();
  auto& entries = keyed.get_ref<Value::object_t&>();
  entries.reserve(value.size());
  std::vector<bool> given(valid.size());
  for (const auto& [key, item] : value.items()) {
    const int index = Choose(key, valid, what);
    Require(!given[index], what, " '", valid[index], "' is given twice");
    given[index] = true;
    entries.emplace_back(valid[index], item);
  }
  return keyed;
}

void Table::DropNulls() {
  Value rest = Value::object();
  for (const auto& [key, item] : given_.items()) {
    if (!item.is_null()) rest[key] = item;
  }
  given_ = rest;
}

const Value& Table::operator[](std::string_view key) const {
  Require(Has(key), key, " is missing");
  return given_.at(key);
}

void Table::RefuseRest(std::string_view kind) const {
  for (const auto& [key, item] : given_.items())
    Require(standard_.contains(key), "a ", kind, " has no ", key);
}

}  // namespace thew::io
