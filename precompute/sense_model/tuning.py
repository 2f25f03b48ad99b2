"""Train a network to put each tagged word at its sense."""

import logging
import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import polars as pl
import torch
from torch import Tensor
from torch.nn.functional import normalize

from precompute.sense_model.material import NAMES, Material, Tag, without_held_out
from precompute.sense_model.network import Descent, Network
from precompute.sense_model.relatives import ending, with_relatives
from semgraph.models.passages import Passage
from semgraph.models.sense.windows import plan

RUN, RUNS = 160, 4  # a batch has so many runs, each of so many tokens in sentences of one length
AIMING = 100  # batches from which a head is worked out
RIVALS = 40  # the most other senses that a use is told from
SHARPNESS, SOFTNESS = 12, 8  # on cosines: of a use with the senses, and of its sense with them
PULL = 2  # the weight of a use's distance from its sense
USES_WEIGHT, MEMORY = 0.5, 0.7  # a sense moves towards a running mean of its uses
ONE_SENSE = 0.4  # the weight of a word that has no other sense
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Leg:
    """A stretch of training. Some tagged words are hidden, or swapped for a random word.

    Such a word keeps its sense, which only the context can then give away. Others are replaced
    by `relatives`, which bring their own.
    """

    steps: int
    rate: float
    final: float = 0.0  # the part of the rate that is left at the end
    hidden: float = 0.0
    swapped: float = 0.0
    relatives: float = 0.0


def batches(passages: Sequence[Passage], rng: random.Random) -> Iterator[list[Passage]]:
    """Yield batches without end, each passage once before any comes again."""
    while True:
        runs: list[list[Passage]] = [[]]
        for passage in sorted(rng.sample(passages, len(passages)), key=lambda p: len(p.ids)):
            if sum(len(p.ids) for p in runs[-1]) >= RUN:
                runs.append([])
            runs[-1].append(passage)
        rng.shuffle(runs)
        for at in range(0, len(runs), RUNS):
            yield [passage for run in runs[at : at + RUNS] for passage in run]


def rows_of(batch: Sequence[Passage]) -> list[int]:
    return [row for passage in batch for *_, row in passage.spans]


class Tuner:
    """One leg of the training. Its `seed` draws the definitions, the relatives and the order."""

    def __init__(
        self,
        network: Network,
        material: Material,
        targets: tuple[dict[str, int], Tensor],
        leg: Leg,
        seed: int,
    ) -> None:
        self.network, self.senses, self.rng = network, material.senses, random.Random(seed)
        self.leg, (self.rows, self.targets) = leg, targets
        sentences = with_relatives(material, material.uses, leg.relatives, self.rng)
        sentences += without_held_out(material.definitions(seed))
        self.tags = [tag for sentence in sentences for tag in sentence.tags]
        uses = [(s.text, tag.start, tag.end) for s in sentences for tag in s.tags]
        passages = plan(network.tokens, pl.DataFrame(uses, ["text", "start", "end"], orient="row"))
        self.batches = batches(passages, self.rng)
        self.counts = Counter(tag.synset for tag in self.tags)
        # A word is swapped for one of its part of speech, ending and number of pieces.
        self._alike: dict[int, list[tuple[str, list[int]]]] = {}
        kinds: dict[tuple[str, int, str], list[tuple[str, list[int]]]] = defaultdict(list)
        for passage in passages:
            for start, end, row in passage.spans:
                tag, form = self.tags[row], uses[row][0][uses[row][1] : uses[row][2]]
                if " " not in tag.lemma and tag.synset not in NAMES:
                    self._alike[row] = kinds[tag.synset[0], end - start, ending(form, tag.lemma)]
                    self._alike[row].append((tag.lemma, passage.ids[start:end]))

    def aim(self) -> None:
        first = list(islice(self.batches, AIMING))
        tags = [self.tags[row] for batch in first for row in rows_of(batch)]
        self.network.aim(first, self.targets[[self.rows[tag.synset] for tag in tags]])

    def finish(self) -> None:
        self.network.open_head(islice(self.batches, AIMING))

    def train(self) -> None:
        leg = self.leg
        descent = Descent(self.network, leg.steps, leg.rate, leg.final)
        remembered, losses = torch.zeros_like(self.targets), []
        for step, batch in enumerate(islice(self.batches, leg.steps), 1):
            tags = [self.tags[row] for row in rows_of(batch)]
            shown, lemmas = self._disguised(batch, leg)
            vectors = self.network.vectors(shown)
            loss = self._loss(vectors, tags, lemmas, remembered)
            descent.step(loss)
            true = [n for n, tag in enumerate(tags) if tag.lemma == lemmas[n]]
            rows = [self.rows[tags[n].synset] for n in true]
            remembered[rows] = remembered[rows].lerp(vectors.detach()[true], 1 - MEMORY)
            losses.append(loss.item())
            if step % 100 == 0:
                log.info("step %d of %d: loss %.3f", step, leg.steps, sum(losses[-100:]) / 100)

    def _disguised(self, batch: list[Passage], leg: Leg) -> tuple[list[Passage], list[str]]:
        """Return the passages as the network sees them, and the lemma that it sees at each tag."""
        shown, lemmas = [], []
        for passage in batch:
            ids = list(passage.ids)
            for start, end, row in passage.spans:
                lemma, draw = self.tags[row].lemma, self.rng.random()
                if draw < leg.hidden:
                    ids[start:end] = [self.network.mask] * (end - start)
                elif draw < leg.hidden + leg.swapped and row in self._alike:
                    lemma, ids[start:end] = self.rng.choice(self._alike[row])
                lemmas.append(lemma)
            shown.append(Passage(ids, passage.spans))
        return shown, lemmas

    def _loss(
        self, vectors: Tensor, tags: list[Tag], lemmas: list[str], remembered: Tensor
    ) -> Tensor:
        """Choose among the lemma's senses, with credit for near ones, and lie at the right one."""
        choices = [
            [tag.synset, *[k for k in self.senses.get(lemma, ()) if k != tag.synset][:RIVALS]]
            for tag, lemma in zip(tags, lemmas, strict=True)
        ]
        rows = torch.nn.utils.rnn.pad_sequence(
            [torch.tensor([self.rows[key] for key in keys]) for keys in choices], True, -1
        )
        fixed, padding = self.targets[rows], -1e4 * (rows < 0)
        places = normalize(fixed + USES_WEIGHT * remembered[rows], dim=2)
        cosines = torch.einsum("nd,nkd->nk", vectors, places)
        credit = (SOFTNESS * torch.einsum("nd,nkd->nk", fixed[:, 0], fixed) + padding).softmax(1)
        choosing = -(credit * (SHARPNESS * cosines + padding).log_softmax(1)).sum(1)
        weights = [self.counts[k[0]] ** -0.5 * (1 if len(k) > 1 else ONE_SENSE) for k in choices]
        return (choosing + PULL * (1 - cosines[:, 0])) @ torch.tensor(weights) / 25
