"""The SQL of what admins and their scripts ask for."""
