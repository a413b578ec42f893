"""The SQL of erasure, session memory and archival."""
