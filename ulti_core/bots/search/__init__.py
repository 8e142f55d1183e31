"""The `search` bot. It bids like `club`, and chooses its cards on sampled deals."""
