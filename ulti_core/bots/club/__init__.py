"""The `club` bot. It estimates chances with networks fitted to self-play, and prices them by the rule set."""
