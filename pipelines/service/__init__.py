"""Running an installation: its servers, its first fill and its upkeep."""
