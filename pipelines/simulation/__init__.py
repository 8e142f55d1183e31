"""Run the bots and store the results in the lake: self-play, duels, leaks, studies and the nightly run."""
