"""The recognisers. `engine.Engine` is what they have in common."""
