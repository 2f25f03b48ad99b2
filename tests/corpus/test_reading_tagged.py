"""CoNLL-U and vertical files: their sentences, lemmas, metadata and parts of speech."""

import gzip
from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from semgraph.corpus.documents import read_documents
from semgraph.corpus.overview import overview
from semgraph.corpus.readers import tagged
from semgraph.errors import CorpusError
from semgraph.pipeline.stages.corpus import index_corpus, index_inputs
from semgraph.progress import Progress
from semgraph.settings import choose
from semgraph.store.texts import Texts

# Form, lemma, part of speech, and + where no space comes before.
FIRST = [
    "She/she/PRON saw/see/VERB Dr./Dr./PROPN Post/Post/PROPN 's/'s/PART/+ saw/saw/NOUN ././PUNCT/+",
    "posts/post/NOUN &/&/CCONJ letters/letter/NOUN",
]
SECOND = ["He/he/PRON posts/post/VERB (/(/PUNCT media/media/NOUN/+ )/)/PUNCT/+ !/!/PUNCT/+"]
SENTENCES = ["She saw Dr. Post's saw.", "posts & letters", "He posts (media)!"]


def tokens(sentence):
    return [[*token.split("/"), ""][:4] for token in sentence.split()]


def conllu(sentences, above=""):
    lines = []
    for sentence in sentences:
        rows = tokens(sentence)
        lines.append(f"{above}# sent_id = {len(lines)}\n# text = Whatever: it is")
        for n, (form, lemma, pos, _) in enumerate(rows, 1):
            misc = "SpaceAfter=No" if n < len(rows) and rows[n][3] else "_"
            lines.append("\t".join([str(n), form, lemma, pos, "XX", *"____", misc]))
        lines.append("")
    return "\n".join(lines) + "\n"


def vertical(sentences, line="{0}\t{2}\t{1}", glue="<g/>\n", around="<s>\n{}</s>\n"):
    return "".join(
        around.format(
            "".join(glue * bool(t[3]) + line.format(*t) + "\n" for t in tokens(sentence))
        ).replace("&", "&amp;")
        for sentence in sentences
    )


def both(start, end="", write=vertical, **options):
    dated = ((1850, "letter", FIRST), (1900, "blog", SECOND))
    return "".join(start.format(*about) + write(text, **options) + end for *about, text in dated)


DOC = '<doc year="{}" Genre="{}">\n'
FILES = {
    "comments.conllu": both("# newdoc id = d\n# date = {}\n# genre = {}\n", write=conllu),
    "gum.conllu.gz": both("# newdoc\n# meta::dateCreated = {}\n# meta::genre = {}\n", write=conllu),
    "sentences.conllu": conllu(FIRST, "# year = 1850\n# genre = letter\n")
    + conllu(SECOND, "# year = 1900\n# genre = blog\n").replace("\n", "\r\n").strip(),
    "sketch.vert": both(DOC + "<p>\n", "</p>\n</doc>\n", line="{0}\t{2}\t{1}-n "),
    "lemma-first.vrt": both(DOC, "</doc>\n", line="{0}\t{1}\t{2}", glue=""),
    "unmarked.vert": both(DOC, "</doc>\n", around="{}"),
    "cwb.vrt": both("<text>\n<text_date {}>\n<text_genre {}>\n", "</text_date>\n</text>\n"),
    "story.vrt": both('<story year="{}">\n<speech genre="{}">\n', "</speech>\n</story>\n"),
    "korp.vrt": "<!-- #vrt positional-attributes: word ref lemma msd pos -->\n"
    + both(
        "<text datefrom='{}' genre='{}'>\n",
        "</text>\n",
        line="{0}\t1\t|{1}|\tSg\t{2}",
        around='<sentence id="7">\n<ne type="x">\n{}</ne>\n</sentence>\n',
    ),
}


@pytest.fixture
def built(tmp_path):
    def built(files, **options):
        (folder := tmp_path / "corpus").mkdir(exist_ok=True)
        for name, text in files.items():
            pack = gzip.compress if name.endswith(".gz") else bytes
            (folder / name).write_bytes(pack(text.encode()))
        how = choose(**options)
        sources = [folder / name for name in files]
        documents = read_documents(sources, how.reading, 0, least_periods=1)
        index_corpus(tmp_path, documents, how, Progress())
        return documents, Texts(tmp_path, how.language, 0)

    return built


def uses(texts, between="/"):
    """Return each use as it is written, with its lemma."""
    found = texts.uses().sort("sentence", "start")
    found = found.with_columns(texts.sentences(found["sentence"])["text"])
    rows = found.select("text", "start", "end", "word").rows()
    return [
        f"{text[start:end]}{between}{texts.words['lemma'][word]}" for text, start, end, word in rows
    ]


@pytest.mark.parametrize("name", FILES)
def test_every_layout_gives_the_same_sentences_lemmas_and_metadata(built, name):
    documents, texts = built({name: FILES[name]}, group_column="genre")
    assert documents.table.select("date", "source", "group").rows() == [
        ("1850", f"{name}:1", "letter"),
        ("1900", f"{name}:2", "blog"),
    ]
    assert "\n".join(documents.table["text"]).split("\n") == SENTENCES
    assert texts.periods["sentences"].to_list() == [2, 1]
    assert " ".join(uses(texts)) == (
        "saw/see Dr./dr. Post/post saw/saw posts/post letters/letter posts/post media/media"
    )


@pytest.mark.parametrize("name", ["comments.conllu", "sketch.vert"])
def test_parts_of_speech_filter_the_index(built, name):
    assert uses(built({name: FILES[name]}, pos="verb")[1]) == ["saw/see", "posts/post"]
    texts = built({name: FILES[name]}, pos="N*,VERB")[1]
    assert len(uses(texts)) == 6 and texts.periods["words"].to_list() == [8, 3]


def test_parts_of_speech_enter_the_stage_key_only_when_set():
    keys = [index_inputs("c", choose(pos=pos)) for pos in (None, "NOUN,VERB", "verb noun", "NOUN")]
    assert keys[0] == keys[1][:-1] and keys[1] == keys[2] != keys[3]


def test_parts_of_speech_that_cannot_be_applied(tmp_path):
    (tmp_path / "a.conllu").write_text(FILES["comments.conllu"])
    with pytest.raises(CorpusError, match=r"speech NN \(found: NOUN, PART, PRON, PROPN, VERB\)"):
        overview(tmp_path, choose(pos="NOUN,NN"))
    with pytest.raises(CorpusError, match="only stop words"):
        overview(tmp_path, choose(pos="PRON"))
    (tmp_path / "1950.txt").write_text("A plain letter.")
    for source in (tmp_path, tmp_path / "1950.txt"):
        with pytest.raises(CorpusError, match=r"1950\.txt has none"):
            overview(source, choose(pos="NOUN"))


def test_multiword_tokens_and_empty_nodes(built):
    rows = [
        "1-2 Kids' _ _ _", "1 Kids kid NOUN _", "2 ' 's PART _", "3-5 dámelo _ _ SpaceAfter=No",
        "3 me yo PRON _", "4 da dar VERB _", "5 lo él PRON _", "5.1 ghost ghost NOUN _",
        "6 ; ; PUNCT _", "7 letters _ _ _",
    ]  # fmt: skip
    lines = ["\t".join([*row.split()[:4], *"_____", row.split()[4]]) for row in rows]
    documents, texts = built({"letters_1850.conllu": "\n".join(lines)})
    assert documents.table.select("date", "text").rows() == [("1850", "Kids' dámelo; letters")]
    assert uses(texts) == ["Kids/kid", "dámelo/dar", "letters/letter"]


def test_tagged_and_plain_texts_a_table_and_a_list_of_spellings_go_together(built):
    files = {
        "a.vrt": vertical(FIRST[1:]),
        "b.txt": "More letters came.",
        "list.csv": "file,date\na,1850\nb.txt,1850\n",
    }
    texts = built(files, spellings=(("posts", "mails"),))[1]
    assert " ".join(uses(texts)) == "letters/letter came/come posts/mail letters/letter"


def test_long_sentences_and_unmarked_documents_are_divided(built, monkeypatch):
    monkeypatch.setattr(tagged, "LONGEST_TEXT", 5000)
    long = " ".join(f"word{n}/word/NOUN" for n in range(1000))
    documents, texts = built({"1850.conllu": conllu([long])})
    assert len(documents.table) == 2
    assert sorted(uses(texts)) == sorted(f"word{n}/word" for n in range(1000))


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.conllu", "# date = 1850\n1\tpost\tpost\n", "not CoNLL-U at line 2"),
        ("a.conllu", "# date = 1850\n", "no tokens"),
        ("a.conllu", conllu(FIRST), "no date"),
        ("a.vrt", "<doc>\nA whole sentence on one line.\n</doc>", "one token on each line"),
    ],
)
def test_bad_files(built, name, text, message):
    with pytest.raises(CorpusError, match=message):
        built({name: text})


@pytest.mark.parametrize("name", ["comments.conllu", "sketch.vert", "korp.vrt"])
@settings(
    derandomize=True, database=None, deadline=None, max_examples=15,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)  # fmt: skip
@given(
    start=st.floats(0, 1), length=st.integers(0, 80), junk=st.text("\t\n<>#-.1é \x1f", max_size=5)
)
def test_damage_raises_no_other_error_and_leaves_uses_in_place(built, name, start, length, junk):
    cut = int(start * len(FILES[name]))
    with suppress(CorpusError):
        texts = built({name: FILES[name][:cut] + junk + FILES[name][cut + length :]})[1]
        content = texts.forms.filter(~texts.words["stop"].gather(texts.forms["word"]))
        assert {use.split("\0")[0].lower() for use in uses(texts, "\0")} == set(content["form"])
