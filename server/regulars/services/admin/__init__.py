"""What admins and their scripts ask for."""
