#include "bindings/values.h"

#include <cmath>
#include <limits>

namespace thew::python {
namespace {

namespace py = pybind11;
using io::Value;

constexpr int kDeepest = 32;
constexpr double kMostValues = 1 << 22;

bool IsA(py::handle object, const char* module, const char* type) {
  return py::isinstance(object, py::module_::import(module).attr(type));
}

Value FromInteger(py::handle object) {
  int overflow = 0;
  const std::int64_t number = PyLong_AsLongLongAndOverflow(object.ptr(), &overflow);
  if (overflow == 0) return number;
  if (overflow > 0 && object <= py::int_(std::numeric_limits<std::uint64_t>::max()))
    return object.cast<std::uint64_t>();
  return overflow * std::numeric_limits<double>::infinity();
}

class Converter {
 public:
  Value Convert(py::handle object, int depth) {
    Require(depth < kDeepest, "its tables and lists are nested too deeply");
    Spend(1.0);
    if (py::isinstance<py::float_>(object)) return object.cast<double>();
    if (py::isinstance<py::str>(object)) return Encoded(object);
    if (py::isinstance<py::bool_>(object)) return object.cast<bool>();
    if (py::isinstance<py::int_>(object)) return FromInteger(object);
    if (object.is_none()) return nullptr;
    if (py::isinstance<py::tuple>(object) || py::isinstance<py::list>(object))
      return ListOf(object, depth);
    if (py::isinstance<py::dict>(object)) return TableOf(object, depth);
    return Unusual(object, depth + 1);
  }

 private:
  void Spend(double count) {
    spent_ += count;
    Require(spent_ <= kMostValues, "a table can hold at most ", static_cast<int>(kMostValues),
            " values");
  }

  Value ListOf(py::handle object, int depth) {
    Value list = Value::array();
    for (const py::handle item : object) list.push_back(Convert(item, depth + 1));
    return list;
  }

  Value TableOf(py::handle object, int depth) {
    Value::object_t table;
    table.reserve(py::len(object));
    for (const py::handle entry : py::list(object.attr("items")())) {
      const auto pair = py::reinterpret_borrow<py::sequence>(entry);
      if (!py::isinstance<py::str>(pair[0]))
        throw WrongType("a key must be a name, not " + Encoded(py::repr(pair[0])));
      table.emplace_back(Encoded(pair[0]), Convert(pair[1], depth + 1));
    }
    return table;
  }

  Value Unusual(py::handle object, int depth) {
    const py::handle type = py::type::handle_of(object);
    if (py::hasattr(type, "_to_json")) return Convert(object.attr("_to_json")(), depth);
    if (py::hasattr(type, "__array__")) {
      py::object array = py::module_::import("numpy").attr("asarray")(object);
      // Before any copy: a broadcast array costs nothing.
      if (const auto size = array.attr("size").cast<double>(); size > kMostValues) Spend(size);
      if (Encoded(array.attr("dtype").attr("kind")) == "b" && array.attr("ndim").cast<int>() > 0)
        array = array.attr("astype")("float");
      return Convert(array.attr("tolist")(), depth);
    }
    if (py::hasattr(type, "__fspath__")) {
      const std::string path = Encoded(py::module_::import("os").attr("fsdecode")(object));
      return path.find('/') == std::string::npos && !path.ends_with(".toml") ? "./" + path : path;
    }
    if (IsA(object, "collections.abc", "Mapping")) return TableOf(object, depth);
    if (IsA(object, "numbers", "Real"))
      return Convert(py::float_(py::reinterpret_borrow<py::object>(object)), depth);
    if (py::isinstance<py::anyset>(object) ||
        (IsA(object, "collections.abc", "Sequence") && !py::isinstance<py::bytes>(object)))
      return ListOf(object, depth);
    const std::string shown = Encoded(py::module_::import("reprlib").attr("repr")(object));
    return Value::binary({shown.begin(), shown.end()});
  }

  double spent_ = 0.0;
};

}  // namespace

std::string Encoded(py::handle text) {
  const auto bytes = py::reinterpret_steal<py::bytes>(
      PyUnicode_AsEncodedString(text.ptr(), "utf-8", "surrogatepass"));
  if (!bytes) throw py::error_already_set();
  return bytes;
}

py::str Decoded(std::string_view text) {
  auto decoded = py::reinterpret_steal<py::str>(
      PyUnicode_DecodeUTF8(text.data(), static_cast<Py_ssize_t>(text.size()), "surrogatepass"));
  if (!decoded) throw py::error_already_set();
  return decoded;
}

Value FromPython(py::handle object) { return Converter().Convert(object, 0); }

py::object ToPython(const Value& value, bool lists_as_tuples) {
  if (value.is_number_float()) return py::float_(value.get<double>());
  if (value.is_number_unsigned()) return py::int_(value.get<std::uint64_t>());
  if (value.is_number()) return py::int_(value.get<std::int64_t>());
  if (value.is_string()) return Decoded(value.get_ref<const std::string&>());
  if (value.is_boolean()) return py::bool_(value.get<bool>());
  if (value.is_object()) {
    py::dict table;
    for (const auto& [key, item] : value.items())
      table[Decoded(key)] = ToPython(item, lists_as_tuples);
    return table;
  }
  if (!value.is_array()) return py::none();
  py::list list;
  for (const Value& item : value) list.append(ToPython(item, lists_as_tuples));
  if (lists_as_tuples) return py::tuple(list);
  return list;
}

}  // namespace thew::python
