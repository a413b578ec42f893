"""Reading and changing records and news."""
