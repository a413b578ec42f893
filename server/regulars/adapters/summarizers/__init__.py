"""The two ways from lines to notes: rules, or a model with tools."""
