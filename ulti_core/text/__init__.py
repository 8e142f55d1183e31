"""Safe reading and comparison of what people type, and our messages to them. It knows no rule of the game."""
