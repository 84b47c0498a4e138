"""Ask a pretrained causal language model for a second opinion on the likeliest repairs.

In go a line's candidate repairs. Out comes, for each, a gain or a loss of suspicion. Say that the
counts suspect `width` in `area = width * width`, and propose `height`.

`choice` says which model the run uses, if any. `asking` writes one of the `questions`: the text
before the line, the definitions of both names, and the edit. `client` looks for the answer in the
cache, and otherwise sends the question to the `worker` process. There `causal` has loaded the
model, which `local_models` found and `model_folders` checked to be plain data. It answers that the
edit makes the text 9 nats likelier. `combination` turns that into a gain of about 2 in log-odds.

`evaluation` stands apart: it scores a corpus with such a model, for `codenat lm compare`.
"""
