"""Findings: detectors propose, and one pipeline suppresses, scores and selects."""
