"""Edits of one token, which several kinds of finding share."""
