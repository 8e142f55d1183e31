"""Figures as readers see them: their words, the charts, and the season's report."""
