"""Bots' play into the lake: self-play, duels, studies and the night that is made of them."""
