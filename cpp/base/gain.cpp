#include "base/gain.h"

#include <utility>

namespace thew {
namespace {

thread_local std::vector<GainInfo>* recorded_gains = nullptr;

}  // namespace

double PrivateGain(std::string_view name, double value, std::string_view unit, double lowest,
                   double highest, std::string_view help) {
  if (recorded_gains != nullptr)
    recorded_gains->push_back({std::string(name), value, unit, lowest, highest, help});
  return value;
}

double Gain(std::string_view name, double value, std::string_view unit, double lowest,
            double highest, std::string_view help) {
  PrivateGain(name, value, unit, lowest, highest, help);
  if (recorded_gains != nullptr) recorded_gains->back().is_public = true;
  return value;
}

std::vector<GainInfo> RecordGains(void (*construct)()) {
  std::vector<GainInfo> gains;
  std::vector<GainInfo>* outer = std::exchange(recorded_gains, &gains);
  construct();
  recorded_gains = outer;
  return gains;
}

}  // namespace thew
