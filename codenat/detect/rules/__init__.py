"""The parts of the detectors that look for code which breaks a rule."""
