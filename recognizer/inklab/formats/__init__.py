"""Reading and writing ink."""
