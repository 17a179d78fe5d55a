"""One workload's time over another's. They take turns, so that a machine whose speed wanders
slows both alike.
"""

from time import perf_counter

from thew._base.native import TICKS_PER_SECOND
from thew._bench.workloads import WORKLOADS

#: Each is named for its first workload.
PAIRS = {
    "64 walkers, two threads": "64 walkers",
    "100 walkers": "walker",
    "suit": "walker",
    "duel, 50 dead": "duel",
}
_TICKS_PER_TURN = 12
#: No two fights go alike, so this many are added up. Each begins a little later than the last.
_FIGHTS = 8


def time_over_baseline(name: str, seconds: float) -> float:
    """For each living character. A smaller scene runs for longer, so that its turns are as long."""
    workloads = WORKLOADS[name], WORKLOADS[PAIRS[name]]
    simulations = [workload.simulation() for workload in workloads]
    for workload, simulation in zip(workloads, simulations, strict=True):
        workload.settle(simulation)
    starts = [simulation.snapshot() for simulation in simulations]
    most, times = max(workload.count for workload in workloads), [0.0, 0.0]
    for trial in range(_FIGHTS if workloads[0].motion == "fight" else 1):
        for workload, simulation, start in zip(workloads, simulations, starts, strict=True):
            simulation.restore(start)
            simulation.run(trial / 4, record=False)
            workload.begin(simulation)
        for _ in range(round(seconds * TICKS_PER_SECOND / _TICKS_PER_TURN)):
            for side, workload in enumerate(workloads):
                began = perf_counter()
                simulations[side]._stage.native.advance(_TICKS_PER_TURN * (most // workload.count))
                times[side] += perf_counter() - began
    return times[0] / times[1]
