"""What the pages share, apart from any widget."""
