"""The inklab window and command line."""
