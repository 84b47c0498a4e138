"""Rank lines by their risk: the chance that a small fix changes them within a year.

In go a file's surprisal, its suspects and its history. Out come a risk for each line, and the
reasons for it in words. Take a line that a fix changed last month:

    total = price * count - discount(order) / 100

`signals` measures it: a high entropy, 13 tokens, three arithmetic operators, a recent change and
a fix nearby. `ranking` weighs those signals in a logistic regression, with the weights of
risk.json. `reasons` puts the largest terms into words: "`round` is unusual here".

For a review, `change` adds signals that compare a new line with the code before it, and takes the
weights of review.json. `rerank` orders another linter's results by the risk of their lines, and
`sarif` helps it to read them.
"""
