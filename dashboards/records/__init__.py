"""The parts of the Data and Players pages on which an organiser keeps the club's records."""
