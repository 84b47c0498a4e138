"""Look for a word that would be far likelier than the token that stands there.

In goes a `DetectorContext`. Out come the `ScreenedReplacements`, which the detectors `name`, `key`,
`copy`, `operator` and `literal` share. Take `price * (1 - discuont_rate)`:

1. `alternatives.py` lists words that might stand for each token. For `discuont_rate` these are the
   function's variables, and names that are spelled alike, which `derived_words.py` supplies.
2. `pairs.py` gives each pair of a position and a word its quick features.
3. `screened.py` keeps the few pairs that a small network thinks possible, and asks for their
   thorough features. `word_features.py` describes both words, and `place_features.py` what is
   around them.
4. If `discount_rate` scores well, `reasons.py` turns its features into evidence.
"""
