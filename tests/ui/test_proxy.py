"""A read-only dashboard behind a reverse proxy, under another name and in a folder of its site."""

import re
import socket
from contextlib import contextmanager, suppress
from socketserver import StreamRequestHandler, ThreadingTCPServer
from threading import Thread
from urllib.parse import urlsplit

from browsing import chromium, download, drawn_words, serving, settle, tab, type_word, visit
from playwright.sync_api import expect

from semgraph.paths import demo_path

FOLDER = "/projects/words"


class Proxy(StreamRequestHandler):
    """Does what the nginx of docs/hosting.md does: it drops the folder, and keeps the host."""

    def handle(self):
        head = b""
        while (line := self.rfile.readline()).strip():
            head += line
        if not head:
            return
        if not (path := head.split()[1].decode()).startswith(f"{FOLDER}/"):
            self.server.strayed.append(path)
            self.wfile.write(b"HTTP/1.0 404 Not Found\r\n\r\n")
            return
        head = head.replace(FOLDER.encode(), b"", 1).replace(b": keep-alive", b": close")
        with socket.create_connection(self.server.behind) as behind:
            behind.sendall(head + b"X-Forwarded-For: 127.0.0.1\r\n\r\n")
            Thread(target=relay, args=(self.rfile.read1, behind), daemon=True).start()
            relay(behind.recv, self.connection)


def relay(read, target):
    with suppress(OSError, ValueError):
        while data := read(65536):
            target.sendall(data)
        target.shutdown(socket.SHUT_RDWR)


@contextmanager
def proxy(url):
    """Yield the address of the site. Nothing may be asked of it outside the dashboard's folder."""
    with ThreadingTCPServer(("127.0.0.1", 0), Proxy) as server:
        server.behind, server.strayed = ("127.0.0.1", urlsplit(url).port), []
        server.daemon_threads = True
        Thread(target=server.serve_forever, args=(0.05,)).start()
        try:
            yield f"http://site.localhost:{server.server_address[1]}"
        finally:
            server.shutdown()
    assert server.strayed == []


def test_a_visitor_browses_and_downloads_and_can_change_nothing(tmp_path):
    with (
        serving(demo_path(), tmp_path, "--read-only") as url,
        proxy(url) as site,
        chromium() as browser,
        tab(browser, site) as page,
    ):
        page.goto(f"{FOLDER}/")
        settle(page)
        expect(page.locator(".st-key-menu")).not_to_contain_text("Studies")
        type_word(page, "power")
        expect(page).to_have_url(re.compile(f"^{site}{FOLDER}/Word"))
        settle(page)
        page.reload()  # a deep link finds its way too
        assert "power" in drawn_words(page)
        settle(page)
        expect(page.get_by_role("button", name="Correct", exact=True)).to_have_count(0)

        page.get_by_role("button", name="Download").last.click()
        file = download(page.get_by_role("button", name="Numbers (CSV)").last)
        assert b"1790" in file.path().read_bytes()
        page.keyboard.press("Escape")

        visit(page, "Discover")
        expect(page.locator(".sg-changes a").first).to_be_visible()
        links = page.locator("a[href]").evaluate_all("links => links.map(link => link.href)")
        assert len(links) > 10 and all(link.startswith(site + FOLDER) for link in links), links
        page.goto(f"{FOLDER}/Studies")
        expect(page.get_by_text("is read-only")).to_be_visible()
        expect(page.locator("input[type=file]")).to_have_count(0)
