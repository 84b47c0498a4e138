"""Train the models that are networks."""

import math

import numpy as np

from codenat.arrays import Hashes
from codenat.lm.corpus import held_out, sample, texts
from codenat.lm.job import TrainingJob
from codenat.lm.models.neural.checkpoints import Checkpoint
from codenat.lm.models.neural.feed import Feed, expected_counts
from codenat.lm.models.neural.hardware import hardware
from codenat.lm.models.neural.lexicon import Lexicon, Subwords
from codenat.lm.models.neural.model import Neural
from codenat.lm.models.neural.net import Shape, pruned
from codenat.lm.models.neural.trainer import Schedule, Trainer
from codenat.lm.models.origin import digests
from codenat.lm.models.pairs import sides_of
from codenat.lm.recipe import Recipe
from codenat.storage.cache import digest

_DEV_TOKENS = 30_000  # Each costs an exact normaliser, after every epoch.


def _source_tokens(pairs: list[Hashes]) -> Hashes:
    """Return the tokens that an encoder learns. Those seen once teach it the unknown token."""
    ids, count = np.unique(np.concatenate(sides_of(pairs)[0]), return_counts=True)
    return ids[count > 1]


def train_network(job: TrainingJob) -> Neural:
    """Train a network, or resume its training from the job's checkpoint.

    Tokens outside a closed vocabulary stay in the documents, where sub-words can spell them.
    """
    recipe, closed = job.recipe, job.closed()
    documents, dev = job.documents, sample(job.dev, recipe.seed, _DEV_TOKENS)
    if not dev:
        documents, dev = held_out(documents, recipe.seed, _DEV_TOKENS)
    subwords = None
    if recipe.subwords:
        subwords = Subwords.learn(sorted(job.vocabulary.words.values()), recipe.subwords)
    counts = expected_counts(documents, closed.vocabulary, closed.is_closed)
    sources = _source_tokens(documents) if recipe.reads_pairs else None
    lexicon, shares = Lexicon(closed.vocabulary, counts, subwords, sources), len(job.vocabulary)
    shape = Shape(
        body=recipe.model,
        output=recipe.output_layer,
        width=recipe.embedding,
        hidden=[recipe.hidden] * recipe.layers,
        dropout=recipe.dropout,
        order=recipe.order,
        rectified=recipe.rectified,
        noise=recipe.noise,
    )
    feed = Feed(documents, job.words, lexicon, closed.is_closed, recipe.unroll, recipe.batch)
    schedule = Schedule(
        recipe.epochs, recipe.patience, recipe.learning_rate, recipe.auto_size or 0, recipe.seed
    )
    with hardware(recipe.device) as machine:
        trainer, checkpoint = Trainer(shape, lexicon, feed, schedule, machine), None
        if job.checkpoint:
            data = (digests(part).tobytes().hex() for part in (documents, dev))
            # The names of these classes and their fields are part of every stored checkpoint.
            options = repr((shape, schedule, feed.batch, feed.steps, lexicon.size))
            # Naming the default too would disown the checkpoints that users already have.
            options += str(recipe.unroll) * (recipe.unroll != Recipe.unroll)
            trainer.restore(checkpoint := Checkpoint(job.checkpoint, digest(options, *data)))
            if step := trainer.training_state.step:
                job.note(f"resumed from {job.checkpoint} after {step / feed.steps:.1f} epochs")
        net = trainer.run(texts(dev, job.words), shares, checkpoint, job.progress)
    nats = trainer.training_state.dev
    job.note(
        f"kept epoch {np.argmin(nats) + 1} of {len(nats)}, trained on the {machine.device.type}; "
        f"dev perplexity by epoch: {', '.join(f'{math.exp(loss):.1f}' for loss in nats)}"
    )
    if recipe.auto_size:
        net = pruned(net)
        kept = " and ".join(map(str, net.shape.hidden))
        job.note(f"auto-sizing kept {kept} of {recipe.hidden} hidden units")
    return Neural(net, shares)
