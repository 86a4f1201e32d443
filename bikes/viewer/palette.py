"""Colours for species, in the window and in reports."""

from collections.abc import Collection

# Okabe and Ito's palette, which colour-blind people can tell apart, with white for its black.
PALETTE = ("#56B4E9", "#F0E442", "#009E73", "#CC79A7", "#0072B2", "#D55E00", "#E8E8E8", "#E69F00")


class SpeciesColours:
    """A species keeps its colour; a new one takes the least recently assigned free colour."""

    def __init__(self) -> None:
        self._by_last_use = list(PALETTE)
        self._assigned: dict[int, str] = {}

    def assign(self, species_ids: Collection[int]) -> dict[int, str]:
        """Return a colour code for each of `species_ids`. Call it for each generation in order."""
        assigned = {key: colour for key, colour in self._assigned.items() if key in species_ids}
        for key in sorted(set(species_ids) - set(assigned)):
            free = [colour for colour in self._by_last_use if colour not in assigned.values()]
            assigned[key] = (free or self._by_last_use)[0]
            self._by_last_use.remove(assigned[key])
            self._by_last_use.append(assigned[key])
        self._assigned = assigned
        return assigned
