"""The SQL of import and export."""
