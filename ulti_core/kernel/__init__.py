"""The one implementation of the rules, compiled by numba. A rule set is always an argument."""
