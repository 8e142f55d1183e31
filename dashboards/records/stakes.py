"""The box for what a point is worth."""

from decimal import Decimal
from typing import Any

import streamlit as st


def stake_input(label: str, key: str, stake: Decimal | None = None, **extra: Any) -> Decimal | None:
    """Draw the box and return the stake, exact to four places. An empty box, or zero, gives None."""
    shown = float(stake) if stake else None
    st.session_state.setdefault(key, shown)  # and not as its default, to which an emptied box would return
    typed = st.number_input(label, 0.0, max(1e6, shown or 0), None, 1.0, "%g", key, **extra)
    return stake if typed == shown else Decimal(f"{typed or 0:.4f}".rstrip("0").rstrip(".")) or None
