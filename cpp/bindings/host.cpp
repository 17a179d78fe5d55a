#include <pybind11/native_enum.h>

#include "bindings/bindings.h"
#include "bindings/gil.h"
#include "io/limits.h"

namespace thew::python {
namespace {

/// The module that has `UnknownNameError`, `fold`, `compose`, `parse_toml`, `read_text` and `warn`.
/// It is never let go of.
py::handle lender;

/// Its `ValueError` becomes one that the core can say more about.
template <class Convert>
auto Ask(const char* function, std::string_view text, Convert convert) {
  if (!lender) throw std::runtime_error("thew._core cannot be used without thew");
  return WithGil([&] {
    try {
      return convert(lender.attr(function)(Decoded(text)));
    } catch (const py::error_already_set& error) {
      if (!error.matches(PyExc_ValueError)) throw;
      throw std::invalid_argument(Encoded(py::str(error.value())));
    }
  });
}

Value AskForValue(const char* function, std::string_view text) {
  return Ask(function, text, [](const py::object& answer) { return FromPython(answer); });
}

std::string AskForText(const char* function, std::string_view text) {
  return Ask(function, text, [](const py::object& answer) { return Encoded(answer); });
}

const io::Host& PythonHost() {
  static const io::Host host{
      [](std::string_view text) { return AskForValue("parse_toml", text); },
      [](const std::filesystem::path& path) { return AskForText("read_text", path.string()); },
      [](const std::string& text) { AskForValue("warn", text); }};
  return host;
}

void Lend(py::module_ module) {
  lender = module.release();
  LendUnicode({[](std::string_view text) { return AskForText("fold", text); },
               [](std::string_view text) { return AskForText("compose", text); }});
}

void Translate(
    std::exception_ptr thrown) {  // NOLINT(performance-unnecessary-value-param): pybind11's type.
  const auto raise = [](py::handle type, const std::exception& error) {
    py::set_error(type, py::bytes(error.what()).attr("decode")("utf-8", "backslashreplace"));
  };
  try {
    if (thrown) std::rethrow_exception(thrown);
  } catch (const WrongType& error) {
    raise(PyExc_TypeError, error);
  } catch (const UnknownName& error) {
    raise(lender ? py::object(lender.attr("UnknownNameError")) : py::handle(PyExc_ValueError),
          error);
  } catch (const std::invalid_argument& error) {
    raise(PyExc_ValueError, error);
  } catch (const Value::exception& error) {
    raise(PyExc_ValueError, error);
  }
}

int ChooseAmong(const Value& name, const Value& valid, std::string_view what) {
  const auto text = [&](const Value& each) -> std::string_view { return io::Name(each, what); };
  return Choose(text(name), NamesOf(io::Listed(valid, what), text), what);
}

}  // namespace

void BindHost(py::module_& module) {
  py::register_exception<SimulationError>(module, "SimulationError", PyExc_RuntimeError);
  py::register_local_exception_translator(Translate);
  module.def("lend", &Lend).def("choose", &ChooseAmong);
  module.def("check_toml", [](const py::str& text) { io::CheckToml(Encoded(text)); })
      .def("check_stored_mjcf", [](const py::str& text) { io::CheckStoredMjcf(Encoded(text)); });
  module.attr("LARGEST_TOML") = io::kLargestToml;
  module.attr("LARGEST_MJCF") = io::kLargestMjcf;
  module.attr("LARGEST_SKILL") = io::kLargestSkill;

  py::native_enum<Reader::Source>(module, "Source", "enum.Enum")
      .value("PROGRAM", Reader::Source::kProgram)
      .value("FILE", Reader::Source::kFile)
      .value("STORED", Reader::Source::kStored)
      .finalize();
  py::class_<Reader>(module, "Reader")
      .def(py::init([](Reader::Source source, const py::str& folder) {
        return Reader(PythonHost(), source, Encoded(folder));
      }));
}

}  // namespace thew::python
