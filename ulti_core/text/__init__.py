"""What people type, made safe and comparable. It knows nothing of the game."""
