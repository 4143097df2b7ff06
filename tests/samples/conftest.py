from studies import desk  # noqa: F401
