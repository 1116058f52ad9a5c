"""Running one dispatch or draw on an open device."""
