"""The parts of the map. Its groups stand in one column in the sheet's order, so nothing is searched for."""
