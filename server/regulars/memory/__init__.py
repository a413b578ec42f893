"""The rules of memory, with no I/O and no clock."""
