"""The bots. Each decides from the board and its own seat; none is ever handed the table."""
