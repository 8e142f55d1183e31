"""What people type, made safe and comparable, and what we say to them. It knows no rule of the game."""
