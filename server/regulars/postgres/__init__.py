"""Named SQL and the code that runs it, the embedded server, and migrating."""
