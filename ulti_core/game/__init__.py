"""The kernel for Python: cards and their spelling, actions, views, a live game and logs."""
