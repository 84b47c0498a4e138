"""Neural language models. Elsewhere only the judge and the sentence encoder use torch.

In go training documents and a `Shape`. Out comes a `Neural`, which reads like any other model.
Take the step at which a network has read `return self .` and is to predict `total`.

`feed` has cut the documents into such steps. `lexicon` gives each token its rows of the
`embedding`, one of the `bodies` sums their vectors up as a context, and one of the `outputs` scores
`total` after it. `net` holds those three. `trainer` lowers the loss, on the `hardware` at hand, and
keeps `checkpoints`. `model` reads with the trained network, and `tracing` shows what it learned.
`bimodal` stands apart: it trains the model of parse trees.
"""

from importlib.util import find_spec

from codenat.errors import Error

if not (find_spec("torch") and find_spec("sentencepiece")):
    raise Error(
        "neural models need PyTorch and SentencePiece: "
        "run `pip install '.[neural]'` in codenat's checkout"
    )
