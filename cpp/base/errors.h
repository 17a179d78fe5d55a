// What the core throws. A caller's mistake is std::invalid_argument.
#pragma once

#include <locale>
#include <sstream>
#include <stdexcept>
#include <string>
#include <string_view>

namespace thew {

/// The physics could not go on: a numerical blow-up, or no room for the contacts.
class SimulationError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A value of the wrong kind altogether, such as a word for a number.
class WrongType : public std::invalid_argument {
 public:
  using std::invalid_argument::invalid_argument;
};

/// A name that is not one of the valid ones.
class UnknownName : public std::invalid_argument {
 public:
  using std::invalid_argument::invalid_argument;
};

/// The parts, printed one after another, whatever the host's locale.
template <class... Parts>
std::string Text(const Parts&... parts) {
  std::ostringstream text;
  text.imbue(std::locale::classic());
  (text << ... << parts);
  return text.str();
}

/// @throws std::invalid_argument with the parts as its message, unless `holds`.
template <class... Parts>
void Require(bool holds, const Parts&... parts) {
  if (!holds) throw std::invalid_argument(Text(parts...));
}

/// Does `work`, and puts `subject` before the message of any mistake that it finds.
template <class Work>
decltype(auto) About(std::string_view subject, const Work& work) {
  const auto told = [&](const std::exception& error) {
    const std::string start = Text(subject, ": ");
    return std::string_view(error.what()).starts_with(start) ? error.what() : start + error.what();
  };
  try {
    return work();
  } catch (const WrongType& error) {
    throw WrongType(told(error));
  } catch (const UnknownName& error) {
    throw UnknownName(told(error));
  } catch (const std::invalid_argument& error) {
    throw std::invalid_argument(told(error));
  }
}

}  // namespace thew
