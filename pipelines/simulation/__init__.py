"""Bots' play into the lake: self-play, duels, leaks, studies and the night that is made of them."""
