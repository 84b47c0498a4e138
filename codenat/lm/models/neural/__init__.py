"""Neural language models. No other package imports torch."""

from importlib.util import find_spec

from codenat.errors import Error

if not (find_spec("torch") and find_spec("sentencepiece")):
    raise Error(
        "neural models need PyTorch and SentencePiece: "
        "run `pip install '.[neural]'` in codenat's checkout"
    )
