"""A rebuild redoes what changed or was damaged, and nothing else."""

import json
import shutil

import polars as pl
import pytest
from tiny import Notes, differing, files, make_tiny

import semgraph
from semgraph.settings import PRESETS, Vectors
from semgraph.store.recipes import RECIPES
from semgraph.words.comparing import units_in

STAGES = set(RECIPES) - {"dictionary"}
NEAR = {"near", "around", "graphs"}
READ = {"targets", "index", *NEAR}


def quick(group, **changes):
    return {group: PRESETS["quick"][group].model_copy(update=changes)}


@pytest.fixture
def tiny(tmp_path_factory):
    return make_tiny(tmp_path_factory)


@pytest.fixture
def copy(tiny, tmp_path):
    return shutil.copytree(tiny.study, tmp_path / "study")


def stages(study):
    return semgraph.open(study).manifest.stages


def redone(tiny, out):
    return {name for name, _ in stages(out).items() - stages(tiny.study).items()}


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        (
            {"lemmas": True, "method": "components", **quick("sample_sizes", on_demand=9)},
            {"sequential"},
        ),
        ({"vectors": Vectors(dimensions=20)}, {"vectors", *NEAR}),
        ({"vectors": Vectors(min_count=3)}, {"vectors", *NEAR}),
        (quick("tuning", layers=2), {"tuned", *NEAR}),
        (quick("sample_sizes", masked=0.1), NEAR),
        (quick("sample_sizes", neighbour=9), NEAR),
        (quick("sample_sizes", target=6), {"targets", *NEAR}),
        ({"vocabulary": 5, **quick("sample_sizes", indexed=6)}, {"index", *NEAR}),
        ({"layers": ((2, 2), (1, 1)), **quick("sample_sizes", leaf=1)}, NEAR),
        ({"words": ("state", "nation", "the united states")}, {"sequential", "targets", *NEAR}),
        ({"seed": 1}, STAGES - {"corpus"}),
    ],
)
def test_a_stage_keeps_its_name_only_if_it_would_come_out_the_same(
    tiny, tmp_path, changes, expected
):
    tiny.build(out := tmp_path / "study", **changes)
    assert redone(tiny, out) == expected
    for name in STAGES - expected:
        assert differing(out / stages(out)[name], tiny.study / stages(out)[name]) == []


def test_one_changed_letter_redoes_everything(tiny, copy):
    corpus = pl.read_csv(tiny.corpus).with_columns(pl.col("text").str.replace("Fellow", "Yellow"))
    corpus.write_csv(path := copy.parent / tiny.corpus.name)
    tiny.build(copy, corpus=path)
    assert redone(tiny, copy) == STAGES
    assert {path.name for path in copy.iterdir() if path.is_dir()} == set(stages(copy).values())


def test_another_tokeniser_in_the_models_folder_is_another_model(tiny, copy):
    model = shutil.copytree(tiny.model, copy.parent / "moved")
    tiny.build(copy, model=model)
    assert redone(tiny, copy) == set()
    config = model / "tokenizer_config.json"
    config.write_text(json.dumps(json.loads(config.read_text()) | {"do_lower_case": False}))
    tiny.build(copy, model=model)
    assert redone(tiny, copy) == {"tuned", *READ}


def test_the_same_command_again_touches_no_file(tiny, copy):
    def times():
        return {name: (copy / name).stat().st_mtime_ns for name in files(copy)}

    before = times()
    tiny.build(copy)
    assert times() == before


def test_damage_to_any_stage_is_found_and_mended(tiny, copy):
    for number, name in enumerate(stages(copy).values()):
        path = max((copy / name).iterdir(), key=lambda path: path.stat().st_size)
        data = bytearray(path.read_bytes())
        data[len(data) // 2] ^= 1
        [
            lambda: path.write_bytes(data),  # noqa: B023
            lambda: path.write_bytes(data[:-1]),  # noqa: B023
            path.unlink,
            lambda: shutil.rmtree(path.parent),  # noqa: B023
        ][number % 4]()
    tiny.build(copy, progress := Notes())
    assert sum("is damaged" in note for note in progress.notes) == len(STAGES)
    assert differing(copy, tiny.study) == []


def test_a_damaged_stage_that_would_come_out_differently_is_reported(tiny, copy):
    # As if the study had been built on another machine, whose senses differ.
    sums = json.loads((copy / "checksums.json").read_bytes())
    sums[stages(copy)["targets"]]["uses.parquet"] = "0" * 64
    (copy / "checksums.json").write_text(json.dumps(sums))
    with pytest.raises(semgraph.StudyError, match=r"damaged in targets-.*new folder"):
        tiny.build(copy)
    assert stages(copy) == stages(tiny.study)


def test_a_study_without_checksums_is_kept_and_gets_them(tiny, copy):
    (copy / "checksums.json").write_bytes(b"{")
    (copy / stages(copy)["tuned"] / ".DS_Store").write_bytes(b"")
    tiny.build(copy, progress := Notes())
    assert not any(task.startswith(("Tuning", "Finding")) for task, *_ in progress.tasks)
    assert differing(copy, tiny.study) == [f"{stages(copy)['tuned']}/.DS_Store"]


def test_a_word_computed_on_demand_is_not_served_after_a_rebuild(tiny, copy):
    first = semgraph.open(copy)
    word = next(w for w in ("government", "congress", "people", "year") if not first.ready(w))
    first.history(word)
    assert semgraph.open(copy).ready(word)
    tiny.build(copy, **quick("sample_sizes", leaf=1))
    assert not semgraph.open(copy).ready(word)


def test_a_group_column_with_too_few_groups_can_still_show_change(tiny, tmp_path):
    corpus = pl.read_csv(tiny.corpus).with_columns(author=pl.col("year") // 1910)
    tiny.build(out := tmp_path / "study", corpus=corpus, group_column="author")
    apart, grouped = (semgraph.open(path) for path in (tiny.study, out))

    def units(study):
        texts = study.contents.texts
        return texts.sentences(pl.int_range(texts.bounds[-1], eager=True))["unit"].n_unique()

    assert (units(apart), units(grouped)) == (len(corpus), 2)
    # Two authors are too few to deal out, and must not hide what their documents show.
    assert grouped.history("state").to_json()["unit"] != "group"
    assert grouped.changes()["p"].min() < 0.5
    # Nor must an author be one piece of evidence when the two are compared.
    history = grouped.history("state")
    assert units_in(grouped.contents, history, "author").n_unique() > 2


def test_every_task_ends_at_its_total(tiny, tmp_path):
    tiny.build(tmp_path, progress := Notes())
    counted = [(task, total, done) for task, total, done in progress.tasks if total]
    assert len(counted) >= 13
    assert [task for task, total, done in counted if done != pytest.approx(total)] == []
