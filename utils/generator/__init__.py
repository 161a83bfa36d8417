"""Generates the dialect's ODS and tables from the Khronos grammar and overlay.toml."""
