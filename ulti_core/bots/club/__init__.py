"""The `club` bot. Its chances are fitted to self-play, and weighed by the rule set's own tariff."""
