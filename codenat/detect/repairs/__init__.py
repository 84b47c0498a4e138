"""Turn a candidate into the edits that repair it."""
