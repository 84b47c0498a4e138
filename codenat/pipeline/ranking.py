"""The rank stage."""

from dataclasses import dataclass
from functools import cached_property

from codenat.history.past import Past
from codenat.ngram.lines import EntropyNorms
from codenat.pipeline.scoring import Family
from codenat.risk.ranking import Ranked, UsualEntropy, rank_file
from codenat.storage.cache import Record


@dataclass(eq=False)
class Ranker:
    family: Family
    past: Past | None

    def __getstate__(self) -> dict[str, object]:
        """What is usual is worked out once, and not in each worker."""
        return {"family": self.family, "past": self.past, "usual": self.usual}

    @cached_property
    def usual(self) -> UsualEntropy:
        scorer = self.family.scorer
        cache, name = scorer.corpus.cache, scorer.name_of("usual")
        facts = cache.read_or_make(name, self.family.key, self._of_sample).facts
        return UsualEntropy(EntropyNorms(*facts["norms"]), facts["means"])

    def _of_sample(self) -> Record:
        sample = self.family.scorer.sample() or list(self.family.files.values())
        norms, means = UsualEntropy.of(sample)
        return Record({"norms": [norms.by_type, norms.overall], "means": means}, {})

    def ranked(self, path: str) -> Ranked:
        scored, suspects = self.family.files[path], self.family.suspects[path]
        return rank_file(path, self.family.name, scored, suspects, self.usual, self.past)
