"""Where each of WordNet's senses lies: the places towards which its uses are pulled."""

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


def sense_rows(material: Material) -> dict[str, int]:
    """Number the synsets that are tagged, or are one of a word's several senses."""
    wanted = {tag.synset for sentence in material.uses for tag in sentence.tags}
    lemmas = {tag.lemma for sentence in material.uses for tag in sentence.tags}
    for lemma, keys in material.senses.items():
        if len(keys) > 1 or lemma in lemmas:
            wanted.update(keys)
    return {key: row for row, key in enumerate(sorted(wanted))}


@torch.no_grad()
def sense_targets(material: Material, rows: dict[str, int]) -> Tensor:
    """Return the place of each synset in `rows`.

    It is a sentence encoder's vector of "synonyms: definition", moved towards the synset's
    relatives and its broad class. People find related senses more alike than homonyms.
    """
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
    return normalize(own + NEAR_WEIGHT * near + FIELD_WEIGHT * fields[field])
