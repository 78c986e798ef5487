"""WebAssembly without WASI, in Node and in Chromium."""

import json
import os
import signal
import subprocess
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from queue import Queue

from conftest import Folder

WEB = "--target wasm32-unknown-unknown"
OFFLINE = "--disable-quic --no-first-run --disable-background-networking --disable-component-update --disable-sync"


def test_node(folder: Folder) -> None:
    folder.run(f"mlirc library.mlir {WEB} && mlirc library.mlir {WEB} --emit js")
    assert folder.run("node calls.mjs") == "passed\n"
    assert "f32x4." in folder.run("llvm-objdump-22 -d library.wasm")


def test_shared_memrefs_and_narrow_integers(folder: Folder) -> None:
    folder.run(f"mlirc arrays.mlir {WEB} && mlirc arrays.mlir {WEB} --emit js")
    assert folder.run("node uses-arrays.mjs") == "passed\n"


def test_printing_is_refused(folder: Folder) -> None:
    assert "cannot print" in folder.refusal(f"mlirc everything.mlir {WEB}")


def test_example_in_a_browser(folder: Folder) -> None:
    folder.copy_example("web")
    folder.run("make -s")
    answers: Queue[list[str]] = Queue()

    class Handler(SimpleHTTPRequestHandler):
        def do_POST(self) -> None:
            answers.put(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response(204)
            self.end_headers()

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=str(folder.path))) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        flags = ["--headless", "--disable-gpu", *OFFLINE.split(), f"--user-data-dir={folder.path / 'profile'}"]
        # Chromium does not start as root with its sandbox.
        flags += ["--no-sandbox"] if os.geteuid() == 0 else []
        page = f"http://127.0.0.1:{server.server_port}/watch.html"
        with subprocess.Popen(["chromium", *flags, page], start_new_session=True) as browser:
            try:
                assert [answer.split(" (")[0] for answer in answers.get(timeout=120)] == ["That is a 0", "That is a 2"]
            finally:
                os.killpg(browser.pid, signal.SIGKILL)
                server.shutdown()
