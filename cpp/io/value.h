// What users write, in a file or in a program, and the checks that turn it into plain values.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "base/math.h"
#include "base/names.h"

namespace thew::io {

/// A binary one stands for something that has no form here, and holds its description.
using Value = nlohmann::ordered_json;

/// Short, for a message.
std::string Shown(const Value& value);
/// The same for equal values, to look them up by.
inline std::string KeyOf(const Value& value) {
  return value.dump(-1, ' ', false, Value::error_handler_t::replace);
}
/// @throws WrongType "`field` must be `wanted`, not ...", unless `holds`.
void RequireType(bool holds, const Value& value, std::string_view field, std::string_view wanted);

// Each of these throws an error that names the field.

/// It is finite.
double Number(const Value& value, std::string_view field);
double Positive(const Value& value, std::string_view field);
double Within(const Value& value, std::string_view field, double lowest, double highest,
              std::string_view unit = "");
/// An angle of at most a turn. One that is larger is surely in degrees.
double Radians(const Value& value, std::string_view field);
int Integer(const Value& value, std::string_view field, int lowest, int highest);
bool Flag(const Value& value, std::string_view field);
const std::string& Name(const Value& value, std::string_view field);
/// In the spelling that `valid` has.
std::string OneOf(const Value& value, std::string_view what, const Names& valid);
const Value& Listed(const Value& value, std::string_view field);
/// With one of these sizes.
Vector Numbers(const Value& value, std::string_view field, std::initializer_list<int> sizes);
Vec2 Pair(const Value& value, std::string_view field);
Vec3 Triple(const Value& value, std::string_view field);
/// x, y and z, where z may be left out for zero.
Vec3 Position(const Value& value, std::string_view field);
/// @param columns 0 for any number.
Matrix Rows(const Value& value, std::string_view field, int columns);

/// A list, or for a matrix a list of rows.
template <class Derived>
Value ToValue(const Eigen::DenseBase<Derived>& numbers) {
  Value list = Value::array();
  if constexpr (Derived::IsVectorAtCompileTime) {
    for (const double number : numbers) list.push_back(number);
  } else {
    for (const auto& row : numbers.rowwise()) list.push_back(ToValue(row));
  }
  return list;
}
template <class Plain>
  requires(!requires { Plain::RowsAtCompileTime; })
Value ToValue(const Plain& plain) {
  return plain;
}

/// A table whose keys are all among `valid`, spelt as they are there.
Value Keyed(const Value& value, const Names& valid, std::string_view what);

/// Reads the fields of a table, and keeps what it has read in its standard form.
class Table {
 public:
  Table(const Value& given, const Names& keys, std::string_view what = "key")
      : given_(Keyed(given, keys, what)) {}

  /// A field that is null then counts as not given.
  void DropNulls();
  [[nodiscard]] bool Has(std::string_view key) const { return given_.contains(key); }
  /// @throws std::invalid_argument if it is missing.
  [[nodiscard]] const Value& operator[](std::string_view key) const;
  [[nodiscard]] Value Or(std::string_view key, const Value& otherwise) const {
    return Has(key) ? (*this)[key] : otherwise;
  }

  /// Keeps and returns `check(field, key, more...)`.
  template <class Check, class... More>
  auto Need(std::string_view key, const Check& check, const More&... more) {
    return Keep(key, check((*this)[key], key, more...));
  }
  /// The same for a field with a default.
  template <class Check, class... More>
  auto Read(std::string_view key, const Value& otherwise, const Check& check, const More&... more) {
    return Keep(key, check(Or(key, otherwise), key, more...));
  }
  template <class Plain>
  Plain Keep(std::string_view key, Plain plain) {
    standard_[key] = ToValue(plain);
    return plain;
  }

  /// @throws std::invalid_argument "a `kind` has no ...", for a field that was given and not kept.
  void RefuseRest(std::string_view kind) const;
  [[nodiscard]] const Value& standard() const { return standard_; }

 private:
  Value given_;
  Value standard_ = Value::object();
};

}  // namespace thew::io
