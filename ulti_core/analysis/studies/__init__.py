"""Studies: the same situations, played to the end under each of some choices."""
