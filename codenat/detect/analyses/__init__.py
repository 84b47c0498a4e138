"""What detectors may ask about the code.

In go a batch of files, the repository's counts and its semantic model. Out come answers, mostly as
arrays with an element for each position of the batch. Take the second of these lines:

    left = box.left_edge + box.left_padding
    right = box.right_edge + box.left_padding

`context.py` holds the batch, and says how surprising each token is. `resolutions.py` says that
`left_padding` is a member of the class of `box`. `clones.py` pairs the line with the first, and
lists the renames between them. `respelling.py` applies those to `left_padding`, which gives
`right_padding`. If that is reported, `usages.py` can find an example of it elsewhere.
"""
