"""The earlier name of what is now in `coach.hands`."""

from ulti_core.analysis.coach.hands import advise_hand as advise

__all__ = ["advise"]
