"""The SQL of compaction and notes."""
