"""Where each of WordNet's senses lies: the places towards which its uses are pulled."""

from collections.abc import Iterable

import torch
from torch import Tensor
from torch.nn.functional import normalize

from precompute.sense_model.material import Material
from precompute.sense_model.network import Network
from semgraph.models.passages import Passage

READER = "sentence-transformers/all-MiniLM-L6-v2"
LONGEST = 40  # tokens
# Hypernyms, derivations, similar adjectives, verb groups, pertainyms and attributes.
NEAR = {"@", "@i", "+", "&", "$", "\\", "="}
NEAR_WEIGHT, FIELD_WEIGHT = 0.5, 0.4


@torch.no_grad()
def sense_targets(material: Material, wanted: Iterable[str]) -> tuple[dict[str, int], Tensor]:
    """Return each wanted synset's row, and the rows.

    A row is a sentence encoder's vector of "synonyms: definition", moved towards the synset's
    relatives and its broad class. People find related senses more alike than homonyms.
    """
    rows = {key: row for row, key in enumerate(sorted(set(wanted)))}
    synsets = [material.synsets[key] for key in rows]
    reader = Network(READER, depth=6, frozen=6, rank=0)
    texts = [f"{', '.join(synset.words[:3])}: {synset.definition}" for synset in synsets]
    ids = [found.ids[:LONGEST] for found in reader.tokens.tokenizer.encode_batch(texts)]
    own = torch.zeros(len(ids), len(reader.head.bias))
    for batch in torch.tensor([len(one) for one in ids]).argsort().split(64):
        own[batch] = reader.states([Passage(ids[n], [(0, len(ids[n]), 0)]) for n in batch])
    own = normalize(normalize(own) - normalize(own).mean(0))

    links = torch.tensor(
        [
            (row, rows[key])
            for row, synset in enumerate(synsets)
            for kind, key in synset.links
            if kind in NEAR and key in rows
        ]
    ).view(-1, 2).long()  # fmt: skip
    near = normalize(torch.zeros_like(own).index_add(0, links[:, 0], own[links[:, 1]]))
    field = torch.tensor([synset.field for synset in synsets])
    fields = normalize(own.new_zeros(int(field.max()) + 1, own.shape[1]).index_add(0, field, own))
    return rows, normalize(own + NEAR_WEIGHT * near + FIELD_WEIGHT * fields[field])
