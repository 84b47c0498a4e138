"""Data only: one folder a language. docs/languages.md describes the files."""
