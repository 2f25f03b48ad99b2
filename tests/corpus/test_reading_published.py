"""Corpora and downloads in their publishers' layouts, and Word, PDF and HTML files."""

import io
import json

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from semgraph.corpus.documents import read_documents
from semgraph.corpus.index.scanning import split
from semgraph.errors import CorpusError
from semgraph.settings import Reading


@pytest.fixture
def read(tmp_path):
    def read(files, **options):
        for name, content in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_documents(tmp_path, Reading(**options), 0, least_periods=1)

    return read


def dated(found):
    return found.table.select("date", "text").rows()


def tags(found):
    words = split(found.table, "en")[1].drop_nulls("tag")
    return [f"{word}/{tag}".replace("\x1f", "/") for word, tag in words["spelling", "tag"].rows()]


def as_word(*paragraphs, inserted=""):
    document, out = docx.Document(), io.BytesIO()
    for paragraph in paragraphs:
        last = document.add_paragraph(paragraph)
    last._p.append(parse_xml(f"<w:ins {nsdecls('w')}><w:r><w:t>{inserted}</w:t></w:r></w:ins>"))
    document.save(out)
    return out.getvalue()


def as_pdf(*pages):
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Count {len(pages)}/Kids["
        + " ".join(f"{4 + 2 * n} 0 R" for n in range(len(pages)))
        + "]>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    ]
    for lines in pages:
        text = "BT /F 12 Tf 14 TL 50 700 Td " + " ".join(f"({line}) '" for line in lines) + " ET"
        objects += [
            "<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Resources<</Font<</F 3 0 R>>>>"
            f"/Contents {len(objects) + 2} 0 R>>",
            f"<</Length {len(text)}>>\nstream\n{text}\nendstream",
        ]
    body = "".join(f"{n} 0 obj\n{part}\nendobj\n" for n, part in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R>>\n%%EOF"


def book(header=""):
    return (
        f"Title: Mail\r\nRelease Date: May 2, 2003 {header}\r\n\r\n"
        "*** START OF THIS PROJECT GUTENBERG EBOOK MAIL ***\r\n\r\nProduced by Volunteers\r\n\r\n"
        "The mail came.[Illustration: A coach]\r\n\r\nEnd of Project Gutenberg's Mail\r\n\r\n"
        "*** END OF THIS PROJECT GUTENBERG EBOOK MAIL ***\r\nDonations are welcome."
    )


def test_gutenberg_has_no_licence_and_its_numbers_are_no_years(read):
    files = {
        "pg1400.txt": book(), "1777/1777-8.txt": book(), "1892.txt": book("[EBook #1952]"),
        "a.txt": book("\r\nOriginal publication: London: Roe, 1901"), "pg1500.txt": book(),
        "list.csv": "file,year\npg1500,1850\n",
    }  # fmt: skip
    found = read(files)
    assert dated(found) == [(year, "The mail came.") for year in ("1850", "1892", "1901")]
    assert found.skipped["where"].to_list() == ["1777/1777-8.txt", "pg1400.txt"]


def test_a_nexis_download_is_its_articles(read):
    article = (
        "\n   {} of 2 DOCUMENTS\n\n   The Courier 2000\n\n   {} Monday\n   Late Edition\n\n"
        "Mail late\n\nBYLINE: Ann Doe,\nin York\n\nLENGTH: 9 words\n\nSMITH: {}\n\n"
        "LOAD-DATE: June 1, 2015\n\nSUBJECT: MAIL (90%)\n\n"
        "   Copyright 2015 The Courier\n   All Rights Reserved\n"
    )
    classic = article.format(1, "March 4, 1996", "It is.") + article.format(2, "May 3, 2004", "No.")
    uni = as_word(
        "Documents (1)", "1. Mail gone", "Mail gone", "The Courier", "July 6, 2020 Monday",
        "Copyright 2020 The Courier", "Section: NEWS; Pg. 1", "Length:\u00a09 words", "Body",
        "It went.", "Graphic", "A van", "Load-Date: July 7, 2021", "End of Document",
    )  # fmt: skip
    found = read({"Courier2018-03-20.TXT": "Download Request: 2\n" + classic, "Files.docx": uni})
    assert dated(found) == [
        ("1996-03-04", "Mail late\n\nSMITH: It is."),
        ("2004-05-03", "Mail late\n\nSMITH: No."),
        ("2020-07-06", "Mail gone\n\nIt went."),
    ]
    assert found.table["column:byline"][0] == "Ann Doe, in York"


def test_a_nexis_download_as_pdf(read):
    pages = [
        ["Page 1 of 1", "Mail", "Courier", f"May 3, {year}", "Body", "It went.", "End of Document"]
        for year in (2001, 2002, 2003)
    ]
    found = read({"a.pdf": as_pdf(*pages)})
    assert dated(found) == [(f"{year}-05-03", "Mail\n\nIt went.") for year in (2001, 2002, 2003)]


def test_coha_in_each_of_its_layouts(read):
    rows = ["We we ppis2", "wo will vm", "n't n't xx", "post post vv0_nn1", ". . y", "<p> <p> null"]
    rows = [row.replace(" ", "\t") for row in [*rows, "@ @ ii", "@ @ ii", "Mail mail nn1@"]]
    files = {
        "fic_1820_1923.txt": "@@1923\n\nWe wo n't post @ @ @ @ it . <p> Ann 's ( new ) mail",
        "mag_1900_7.txt": "\n".join(["@@7\t@@7\tfo", *rows]),
        "wlp.txt": "".join(f"{id}\t{n}\t{row}\n" for id in (8, 9) for n, row in enumerate(rows)),
        "sources.csv": "textID,year,genre\n8,1950,news\n9,1960,fic\n",
    }
    found = read(files)
    tagged = [(year, "We won't post.\n[…] Mail") for year in ("1900", "1950", "1960")]
    assert dated(found) == [("1820", "We won't post […] it.\n\nAnn's (new) mail"), *tagged]
    assert tags(found)[:4] == ["We/we/ppis2", "won't/will/vm", "post/post/vv0", "Mail/mail/nn1"]


def test_clmet_has_its_headers_year_and_only_its_body(read):
    text = "<id>7</id>\n<year>{}</year>\n<genre>Drama</genre>\n<text>\n<p>\n{}\n</p>\n</text>"
    files = {
        "CLMET3_1_1_7.txt": text.format("1773-4", '<page n="2"/> The post came .'),
        "CLMET3_1_2_8.txt": text.format("?1800", "Posts_NNS came_VBD ._."),
    }
    found = read(files, group_column="genre")
    assert dated(found) == [("1773", "The post came."), ("1800", "Posts came.")]
    assert tags(found) == ["Posts//NNS", "came//VBD"] and set(found.table["group"]) == {"Drama"}


def test_parlamint_has_a_document_for_each_speech(read):
    files = {
        "PM-XX_a.txt": "PM-XX_a.u1\tShut the post. [[Applause]]\nPM-XX_a.u2\tKeep it open.\n",
        "PM-XX_a-meta.tsv": "Text_ID\tID\tDate\tBody\tParty\n"
        "PM-XX_a\tPM-XX_a.u2\t2017-09-07\tLower house\tB\n"
        "PM-XX_a\tPM-XX_a.u1\t2017-09-07\tLower house\tA\n",
    }  # fmt: skip
    found = read(files, group_column="party")
    assert found.table.select("date", "group", "text").rows() == [
        ("2017-09-07", "B", "Keep it open."),
        ("2017-09-07", "A", "Shut the post."),
    ]


def test_semeval_has_its_folders_as_periods_and_each_sentence_once(read):
    files = {
        "corpus1/lemma/c1.txt": "a flat plane_nn\nhe draw it\n", "README.md": "About",
        "corpus2/lemma/c2.txt": "the plane_nn land\nwe fly\n", "truth/binary.txt": "plane_nn\t1\n",
        "corpus2/token/c2.txt": "The plane landed .\nWe flew .\n",
    }  # fmt: skip
    found = read(files)
    assert found.periods == ["corpus1", "corpus2"]
    assert found.table.select("period", "text").rows() == [
        (0, "a flat plane"), (0, "he draw it"), (1, "The plane landed."), (1, "We flew."),
    ]  # fmt: skip
    assert "plane/plane/nn" in tags(found) and found.skipped.height == 3


def test_folders_are_periods_unasked_only_if_their_names_have_an_order(read):
    with pytest.raises(CorpusError, match="--period-column folder"):
        read({"tudor/a.txt": "One", "stuart/b.txt": "Two"})
    assert read({}, period_column="folder", periods="tudor,stuart").periods == ["tudor", "stuart"]
    assert read({"before/c.txt": "Three", "after/d.csv": "text\nFour\n"}).periods == [
        "before", "after",
    ]  # fmt: skip


def test_posts_lose_their_entities_and_links_and_tweets_are_whole(read):
    posts = [
        "Q&amp;amp;A &gt; &c; see https://a.org/b_(c)?d=1&amp;e, or [this](http://a.org/x).",
        "<p>It&#39;s <i>late</i></p><p>x < y</p>", "[deleted]", "www.a.org",
    ]  # fmt: skip
    cut = {"created_at": 2018, "text": "All of… https://t.co/x", "user": {"text": "A long " * 30}}
    tweets = [cut | {"extended_tweet": {"full_text": "All of it"}}, cut | {"text": "Short"}]
    files = {
        "reddit.jl": "\n".join(json.dumps({"created_utc": 1.3e9, "body": post}) for post in posts),
        "tweets.jsonl": "\n".join(map(json.dumps, tweets)),
        "tweets.js": 'window.YTD.tweets.part0 = [{"tweet":{"created_at":2020,"full_text":"Hi"}}]',
    }
    found = read(files)
    assert [" ".join(text.split()) for text in found.table["text"]] == [
        "It's late x < y", "Q&A > &c; see, or this.", "All of it", "Short", "Hi",
    ]  # fmt: skip
    assert found.skipped["where"].to_list() == ["reddit.jl:3", "reddit.jl:4"]


def test_word_pdf_and_html(read):
    lines = (["The let-", "ter was de-"], ["layed at"], ["York."])
    page = (
        "<html><head><title>News</title><meta name='DC.date' content='2003-05-06'><style>p{}"
        "</style></head><body><nav>Home</nav><h1>Mail</h1><p><span>T</span>he\n caf&eacute;<br>"
        "shut.<script>x()</script></p><table><tr><td>a</td><td>b</td></tr></table></body></html>"
    )
    files = {
        "1850.docx": as_word("Dear Sir,", "", "The post", inserted=" came."),
        "1900.pdf": as_pdf(*([f"LETTERS {n}", *text, str(n)] for n, text in enumerate(lines, 9))),
        "page.html": page, "1901.pdf": as_pdf([], []), "1902.pdf": "%PDF", "1903.docx": "PK",
    }  # fmt: skip
    found = read(files)
    assert dated(found) == [
        ("1850", "Dear Sir,\n\nThe post came."),
        ("1900", "The letter was delayed at\nYork."),
        ("2003-05-06", "Mail\n\nThe café\nshut.\n\na  b"),
    ]
    assert [why.partition(".")[0].partition(":")[0] for why in found.skipped["why"]] == [
        "a scan without text", "not a readable PDF", "not a readable Word file",
    ]  # fmt: skip


def test_a_saved_page_has_its_date_and_no_menus(read):
    page = (
        '<script type="application/ld+json">{"datePublished": "1999-03-01T10:00Z"}</script><body>'
        "<div id='top-menu'><a href='/'>Home</a></div><p style='display: none'>Cookies</p>"
        "<p>The post<sup><a href='#n'>1</a></sup> came on the 2<sup>nd</sup>.</p>"
        "<article>More</article></body>"
    )
    book = (
        "<header id='pg-header'>*** START OF THE PROJECT GUTENBERG EBOOK *MAIL* ***</header><p>It"
        "<span class='pagenum x'>[5]</span> came.</p><footer id='pg-footer'>*** END OF THE PROJECT"
        " GUTENBERG EBOOK ***<p>Licence</p></footer>"
    )
    assert dated(read({"a.html": page, "Mail 1850.html": book})) == [
        ("1850", "It came."), ("1999-03-01", "The post came on the 2nd.\n\nMore"),
    ]  # fmt: skip


def test_a_running_head_may_have_several_lines(read):
    pages = [["LETTERS", f"Page {n}", word] for n, word in enumerate(["Un-", "sent", "mail"], 1)]
    assert dated(read({"1900.pdf": as_pdf(*pages)})) == [("1900", "Unsent\nmail")]


def test_numbers_of_books_pictures_and_drafts_are_no_years(read):
    names = ["pg1661", "IMG_2031", "draft_0001", "draft_0002", "draft_1850", "draft_1900"]
    assert read({f"{name}.txt": "Post" for name in names}).periods == ["1850", "1900"]


def test_coha_without_its_ids(read):
    files = {"mag_1920_1923.txt": "It 's late .", "nf_1930_2.txt": "Posts\tpost\tnn2\n"}
    assert dated(read(files)) == [("1920", "It's late."), ("1930", "Posts")]


def test_pages_of_tweets_and_posts_among_comments(read):
    page = {"data": [{"created_at": year, "text": "Hi"} for year in (2020, 2021)], "meta": {"n": 2}}
    link = "See t.co/x or <https://de.wikipedia.org/wiki/Müller> [now](/r/a)"
    posts = [{"created_utc": 2001, "body": link}, {"created_utc": 2002, "selftext": "Post"}]
    files = {
        "a.jsonl": f"{json.dumps(page)}\n{json.dumps(page)}",
        "b.jsonl": "\n".join(map(json.dumps, posts)),
        "c.csv": "year,text,full_text\n2015,All of i…,All of it\n",
    }
    assert dated(read(files)) == [
        ("2001", "See or now"), ("2002", "Post"), ("2015", "All of it"), ("2020", "Hi"),
        ("2021", "Hi"),
    ]  # fmt: skip


def test_word_has_no_hidden_text_and_no_word_across_a_page_break(read):
    inserted = (
        "</w:t><w:br w:type='page'/></w:r><w:r><w:rPr><w:vanish/></w:rPr><w:t>Hidden</w:t></w:r>"
        "<w:r><w:t>came"
    )
    assert dated(read({"1850.docx": as_word("Post", inserted=inserted)})) == [
        ("1850", "Post\ncame")
    ]
