"""Notebooks as a lecture: one deck from any of their slides, shown live or handed out."""
