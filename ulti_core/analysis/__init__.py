"""Questions that are answered by playing: self-play, duels, advice and review."""
