"""TEI: which date is a text's own, and which words."""

from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from semgraph.corpus import limits
from semgraph.corpus.documents import read_documents
from semgraph.corpus.index.scanning import split
from semgraph.corpus.readers import files
from semgraph.errors import CorpusError
from semgraph.settings import Reading

SEEDED = settings(
    derandomize=True, database=None, deadline=None, max_examples=25,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)  # fmt: skip
EDITION = "<bibl>Works, ed. Roe <date>1914</date></bibl>"
LIFE = "<bibl><author>Doe <date when='1564'/></author><date>1620</date></bibl>"
FIRST = "<bibl type='firstEdition'><date>1890</date></bibl>"
DIARY = "<div when='1660-01'><p>Up</p></div><div><head><date when='1669'/></head><p>Bed</p></div>"
PAMPHLET = "<text><front><docDate>{}</docDate></front><body><p>News</p></body></text>"
PAMPHLETS = f"<group>{PAMPHLET.format(1605)}{PAMPHLET.format(1650)}</group>"


def tei(body="<p>The post came.</p>", source=EDITION, profile="", beside=""):
    return (
        '<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><fileDesc><publicationStmt>'
        f'<date when="2019"/></publicationStmt><sourceDesc>{source}</sourceDesc></fileDesc>'
        f"<profileDesc>{profile}</profileDesc></teiHeader>{beside}"
        f"<text><body>{body}</body></text></TEI>"
    )


def events(**years):
    found = "".join(f"<event type='{kind}' {when}/>" for kind, when in years.items())
    return f"<standOff><listEvent>{found}</listEvent></standOff>"


def letter(year, words):
    dateline = f"<opener><dateline><date when='{year}'/></dateline></opener>"
    return f"<div>{dateline}<p>{words}</p></div>"


def corpus(creation, *members):
    header = f"<teiHeader><profileDesc><creation><date {creation}/></creation></profileDesc>"
    namespace = 'xmlns="http://www.tei-c.org/ns/1.0"'
    return f"<teiCorpus {namespace}>{header}</teiHeader>{''.join(members)}</teiCorpus>"


@pytest.fixture
def read(tmp_path):
    def read(xml, name="a.xml", **options):
        (tmp_path / name).write_text(xml, encoding="utf-8")
        return read_documents(tmp_path / name, Reading(**options), 0, least_periods=1)

    return read


DATES = {
    "written": (tei(beside=events(print="when='1623'", written="when='1606'")), ["1606"]),
    "not after": (tei(beside=events(written="notAfter='1599'")), ["1599"]),
    "printed first": (tei(beside=events(premiere="when='1913'", print="when='1879'")), ["1879"]),
    "creation": (tei(profile="<creation>About 1702</creation>"), ["1702"]),
    "author": (tei(source=LIFE), ["1620"]),
    "only an author": (tei(source="<person><birth><date>1564</date></birth></person>"), ["2019"]),
    "source of the source": (tei(source=f"<bibl><date>2001</date>{LIFE}</bibl>"), ["1620"]),
    "novel's setting": (tei(profile="<settingDesc><date when='1066'/></settingDesc>"), ["1914"]),
    "dateline": (tei("<dateline>York, 5 May 1605</dateline><p>Sir</p>"), ["1605-05-05"]),
    "letters": (tei(f"<div>{letter(1650, 'One')}{letter(1700, 'Two')}</div>"), ["1650", "1700"]),
    "entries": (tei(DIARY), ["1660-01", "1669"]),
    "a quoted letter": (tei(f"<p>{'Words. ' * 9}</p>{letter(1650, 'One')}"), ["1914"]),
    "letters in a novel": (tei(letter(1750, "One"), FIRST), ["1890"]),
    "corpus": (corpus("when='1650'", tei(), tei(letter(1655, "Two"))), ["1650", "1655"]),
    "corpus of a century": (corpus("from='1600' to='1700'", tei(source=LIFE)), ["1620"]),
    "corpus made later": (corpus("when='2004'", tei(source=LIFE)), ["1620"]),
    "origin": (tei(source=f"<history><origin notBefore='1605'/></history>{EDITION}"), ["1605"]),
    "composed": (tei(beside=events(composition="when='1605'")), ["1605"]),
    "received": (tei(profile="<correspAction><date>1605</date></correspAction>"), ["1605"]),
    "imprint in words": (tei(source="<bibl>Doe, 1561-1626. Essays (York, 1605)</bibl>"), ["1605"]),
    "a life beside": (tei(source=f"<date type='life' from='1561'/>{LIFE}"), ["1620"]),
    "date as a paragraph": (tei("<div><p><date when='1605'/></p><p>Sir</p></div>"), ["1605"]),
    "day as a number": (tei("<div n='1605-03-02'><p>Up</p></div>"), ["1605-03-02"]),
    "headed": (tei("<div type='letter'><head>To Ann, May 1605</head></div>"), ["1605-05"]),
    "numbered": (tei("<div type='letter'><head>Letter 1605</head></div>"), ["1914"]),
    "edited": (tei(f"{letter(1650, 'One')}<div type='notes'><p>Many words</p></div>"), ["1650"]),
    "group": (tei().replace("<body><p>The post came.</p></body>", PAMPHLETS), ["1605", "1650"]),
}  # fmt: skip


@pytest.mark.parametrize("case", DATES)
def test_a_text_has_the_date_when_it_was_written(read, case):
    xml, dates = DATES[case]
    assert read(xml).table["date"].to_list() == dates


def test_notes_name_the_element_and_the_dispute(read):
    notes = " ".join(read(DATES["written"][0]).notes)
    assert "a.xml: dated by the event “written”." in notes
    assert "1606 by the event “written” was used, not 1623" in notes and "1914 by source" in notes


def test_a_name_beats_a_later_printing_only(read):
    assert read(tei(), "1605 letter.xml").periods == ["1605"]
    assert read(tei(), "copy 2020.xml").periods == ["1914"]


def test_what_stands_between_letters_gets_no_date_from_the_edition(read):
    body = f"<div><p>Preface</p></div>{letter(1650, 'The first')}{letter(1700, 'The second')}"
    found = read(tei(body), "letters 1914.xml")
    assert found.table["text"].to_list() == ["The first", "The second"]
    assert found.skipped.rows() == [("letters 1914.xml:3", "no date")]


def test_an_ancient_text_does_not_take_its_editions_date(read):
    with pytest.raises(CorpusError, match="-0166 is BC"):
        read(tei(beside=events(premiere="when='-0166'")))


TEXTS = {
    "Geſell-<lb/>\nſchaft, Geſell¬<lb/>ſchaft, Po⸗<lb/>ſt": "Geſellſchaft, Geſellſchaft, Poſt",
    "Nord-\n<lb/>See, Ein-<lb/>und Ausgang": "Nord-See, Ein- und Ausgang",
    "well-<lb/>known, well-known, col-<lb/>or, color": "well-known, well-known, color, color",
    "Be-</p><note>N</note><pb/><fw>7</fw><p><lb/>richt und</p><pb/><p>mehr": "Bericht und mehr",
    "lor<g ref='char:EOLhyphen'/>de, de<lb break='no'/>\nlay, one<lb/>two": "lorde, delay, one two",
    "at<expan> <am><g/>q;</am> <ex>que</ex> </expan> dolor": "atque dolor",
    "a <app><rdg>post</rdg><rdg>poste</rdg></app> came": "a post came",
    "a <app> <rdg>poste</rdg> <lem>post</lem> </app> came": "a post came",
    "a <choice><unclear>post</unclear><unclear>port</unclear></choice>": "a post",
    "a</p><byline>By Ann</byline><trailer>Finis</trailer><p>": "a\n\nBy Ann\n\nFinis",
    "no <gap extent='1 word'><desc>〈◊〉</desc></gap> came": "no […] came",
    "<w join='right'>to</w> <w>day</w> <pc>,</pc><w>Sir</w>": "today, Sir",
    "<w join='right'>l'</w> <w>état</w> est une chose": "l'état est une chose",
    "<s><w part='I'>par-</w><lb/><w part='F'>ty</w></s>": "party",
    "Poſt-\namt, de<lb type='inWord'/>lay, lor∣de": "Poſtamt, delay, lorde",
    "a <app><rdg wit='#A'/><rdg wit='#B'>post</rdg></app> came": "a post came",
    "a <choice><unclear>port</unclear><unclear cert='high'>post</unclear></choice>": "a post",
    "<name><forename>Ann</forename><surname>Lee</surname></name>": "Ann Lee",
    "<expan>yo<ex>u</ex>r good <ex>lord</ex></expan>": "your good lord",
    "post<ref>1</ref>, see <ref>2</ref>": "post, see 2",
    "par<gap reason='page torn' extent='2 letters'/>ament": "parˑˑament",
}  # fmt: skip


@pytest.mark.parametrize("markup", TEXTS)
def test_running_text(read, markup):
    assert read(tei(f"<p>{markup}</p>")).table["text"].item() == TEXTS[markup]


def test_the_halves_of_a_damaged_word_are_no_words(read):
    found = read(tei("<p>The par<gap extent='2 letters'>\n<desc>••</desc> </gap>ament sat.</p>"))
    assert split(found.table, "en")[1]["spelling"].to_list() == ["The", "parˑˑament", "sat"]


def test_the_lemmas_and_tags_of_words_are_kept(read):
    body = (
        "<p><s><w lemma='see|saw' pos='VERB'>Saw</w><w lemma='post' msd='UPosTag=NOUN|Case=Acc'>"
        "po-<lb/>sts</w> <pc>.</pc></s><s><w>zum<w lemma='zu' pos='ADP'/><w lemma='der' "
        "pos='DET'/></w> Ziel</s></p>"
    )
    sentences, words = split(read(tei(body)).table, "en")
    assert sentences["text"].to_list() == ["Saw posts.", "zum Ziel"]
    assert [tag.split("\x1f") for tag in words["tag"]] == [
        ["see", "VERB"], ["post", "NOUN"], ["zu", "ADP"], ["", ""],
    ]  # fmt: skip


def test_entities_of_a_dtd_that_is_not_fetched_are_letters(read):
    xml = '<!DOCTYPE TEI SYSTEM "tei.dtd">' + tei("<p>caf&eacute; <hi>a</hi>&mdash;b</p>")
    assert read(xml).table["text"].item() == "café a—b"


def test_a_file_past_the_limit_is_refused_before_it_is_parsed(read, monkeypatch):
    monkeypatch.setattr(files, "BLOCK", 100)
    assert read(DATES["corpus"][0]).periods == ["1650", "1655"]
    monkeypatch.setattr(limits, "LARGEST_WHOLE", 300)
    with pytest.raises(CorpusError, match="the limit for a file of its kind"):
        read("<not XML" * 100)


@SEEDED
@given(
    st.lists(st.tuples(st.text("abcſöü", min_size=6, max_size=9), st.integers(1, 2)), min_size=1)
)
def test_words_broken_anywhere_come_back_whole(read, words):
    broken = " ".join(f"{word[:cut]}-\n<lb/>{word[cut:]}" for word, cut in words)
    assert read(tei(f"<p>{broken}</p>")).table["text"].item().split() == [w for w, _ in words]


@SEEDED
@given(st.floats(0, 1), st.integers(0, 40), st.sampled_from(["", "<w/>", "<gap/>", "<c/>", "&"]))
def test_damage_raises_no_other_error(read, start, length, junk):
    xml = DATES["corpus"][0]
    cut = int(start * len(xml))
    with suppress(CorpusError):
        assert read(xml[:cut] + junk + xml[cut + length :]).table.height
