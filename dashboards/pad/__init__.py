"""Light pages beside the dashboard, for phones at the table and for the wall. They need no WebSocket."""
