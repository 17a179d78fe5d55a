// A simulation as Python holds it, and the arrays that pass between the two.
#pragma once

#include <pybind11/numpy.h>

#include <atomic>
#include <span>
#include <stdexcept>
#include <utility>

#include "bindings/bindings.h"
#include "bindings/gil.h"
#include "sim/simulation.h"

namespace thew::python {

using Array = py::array_t<double, py::array::c_style | py::array::forcecast>;

inline std::span<double> SpanOf(Array& array) {
  return {array.mutable_data(), static_cast<std::size_t>(array.size())};
}

/// Ticks run with the GIL released, so another thread could otherwise come in halfway.
struct Shared {
  explicit Shared(const sim::SceneDef& scene) : simulation(scene) {}

  sim::Simulation simulation;
  std::atomic_flag busy;
};

/// Sole use of a simulation, or of a practice, for as long as this lives.
class Lease {
 public:
  explicit Lease(std::atomic_flag& busy) : busy_(busy) {
    if (busy.test_and_set())
      throw std::runtime_error("this simulation is being used by another thread");
  }
  explicit Lease(Shared& shared) : Lease(shared.busy) {}
  Lease(const Lease&) = delete;
  Lease& operator=(const Lease&) = delete;
  ~Lease() { busy_.clear(); }

 private:
  std::atomic_flag& busy_;
};

/// Makes a method of a function on the simulation.
template <class Result, class... Arguments>
auto Method(Result (*function)(sim::Simulation&, Arguments...)) {
  return [function](Shared& shared, Arguments... arguments) {
    const Lease lease(shared);
    return function(shared.simulation, std::forward<Arguments>(arguments)...);
  };
}

/// Makes a method, whose first argument is a character's id, of a function on that character.
template <class Result, class... Arguments>
auto CharacterMethod(Result (*function)(world::World&, int, Arguments...)) {
  return [function](Shared& shared, int id, Arguments... arguments) {
    const Lease lease(shared);
    return function(shared.simulation.world(), shared.simulation.IndexOf(id),
                    std::forward<Arguments>(arguments)...);
  };
}

/// What can be read off a character.
void BindCharacter(py::module_& module, py::class_<Shared>& simulation);
/// What the benchmarks and the proofs measure.
void BindMeasures(py::module_& module, py::class_<Shared>& simulation);
/// Rollouts, and the searches of characters.
void BindSearch(py::module_& module, py::class_<Shared>& simulation);

}  // namespace thew::python
