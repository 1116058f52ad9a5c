"""What a draw needs beyond a dispatch."""
