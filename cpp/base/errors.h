// What the core throws. A caller's mistake is std::invalid_argument.
#pragma once

#include <sstream>
#include <stdexcept>
#include <string>

namespace thew {

/// The physics could not go on: a numerical blow-up, or no room for the contacts.
class SimulationError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The parts, printed one after another.
template <class... Parts>
std::string Text(const Parts&... parts) {
  std::ostringstream text;
  (text << ... << parts);
  return text.str();
}

/// @throws std::invalid_argument with the parts as its message, unless `holds`.
template <class... Parts>
void Require(bool holds, const Parts&... parts) {
  if (!holds) throw std::invalid_argument(Text(parts...));
}

}  // namespace thew
