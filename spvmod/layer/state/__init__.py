"""What a program has made and recorded on one device, as its events tell."""
