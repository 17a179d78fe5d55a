"""Chooses the quality at which a live simulation keeps up with the clock."""

#: Seconds over which the load is judged, and the longest gap that is no pause.
_WINDOW = 0.5
#: Shares of the time spent simulating. One tier costs at most twice the next.
_TOO_BUSY = 0.7
_IDLE = 0.3
#: Windows that must be idle in a row, so that a lull in a fight does not count.
_PATIENCE = 4


class Governor:
    def __init__(self) -> None:
        self._began = self._ended = -float("inf")
        self._busy = 0.0
        self._idle_windows = 0

    def note(self, began: float, ended: float) -> int:
        """From the times of a call that simulated: 1 for a lower tier, -1 for a higher, or 0."""
        if began - self._ended > _WINDOW:
            self._began, self._busy = began, 0.0
        self._ended = ended
        self._busy += ended - began
        if ended - self._began < _WINDOW:
            return 0
        load = self._busy / (ended - self._began)
        self._began, self._busy = ended, 0.0
        self._idle_windows = self._idle_windows + 1 if load < _IDLE else 0
        if self._idle_windows == _PATIENCE:
            self._idle_windows = 0
            return -1
        return int(load > _TOO_BUSY)
