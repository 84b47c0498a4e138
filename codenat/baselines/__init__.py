"""Hide the findings that a project has accepted: all findings go in, and the new ones come out.

Say that `self.shiping_cost` in `cart.py` is reported, and the user runs `codenat baseline`.
`renewal.py` runs the pipeline, and writes an entry with that finding's fingerprint into a JSON
file, which `file.py` finds, reads and writes. From then on `hiding.py` takes the finding out of
each report, even if its line moves to another file. A second copy of the line is still reported.
"""
