"""The things that Regulars does, one to a module."""
