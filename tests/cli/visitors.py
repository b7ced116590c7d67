"""Browsers with WebGPU, and the hosts that they visit, for the tests of probing in a browser."""

import contextlib
import functools
import http.server
import json
import os
import socket
import subprocess
import threading

from browser import chromium
from harness import driver_file
from servers import wait_until

# It leads to the loopback address, but no browser takes it for a secure context.
INSECURE_HOST = "insecure.test"
SCRIPT_SECONDS = 180
# The options with which the page asks for its adapter.
ADAPTER = "{powerPreference: 'high-performance'}"


class Visitor:
    """What a test does in either browser. A subclass has go(), execute() and press()."""

    def evaluate(self, expression, *arguments):
        """The expression may await, and finds the arguments in `given`."""
        outcome = self.execute(
            f"const given = [...arguments], done = given.pop(); (async () => ({expression}))()"
            ".then(value => done({value}), error => done({error: `${error}`}));", arguments)
        assert "error" not in outcome, outcome["error"]
        return outcome.get("value")

    def text(self, selector):
        """What can be seen of an element."""
        return self.evaluate("[...document.querySelectorAll(given[0])]"
                             ".filter(e => e.checkVisibility()).map(e => e.innerText).join('\\n')",
                             selector)

    def wait_for(self, selector, *texts):
        """Gives the element's text, once it has one of these."""
        wait_until(lambda: any(text in self.text(selector) for text in texts)
                   or (selector != "#trouble" and self.text("#trouble")), SCRIPT_SECONDS)
        assert selector == "#trouble" or self.text("#trouble") == "", self.text("#trouble")
        return self.text(selector)

    def open_page(self, url):
        self.go(url)
        wait_until(lambda: self.evaluate("!document.querySelector('#start').disabled")
                   or self.text("#trouble"))

    def probe(self):
        self.press("#start")
        self.wait_for("#status", "Done.")
        return self.answers()

    def answers(self):
        return dict(self.evaluate("[...document.querySelectorAll('[data-advice]')].map("
                                  "e => [e.dataset.advice, e.querySelector('.mark').textContent])"))

    def library(self, expression, module="./gputraits.js"):
        """Evaluates an expression in which `gputraits` is the module."""
        return self.evaluate(f"await (async gputraits => ({expression}))("
                             "await import(new URL(given[0], location.href).href))", module)


class Chromium(Visitor):
    has_subgroups = True

    def __init__(self, browser):
        self.browser, self.driver = browser, browser.driver
        self.driver.set_script_timeout(SCRIPT_SECONDS)

    def go(self, url):
        self.driver.get(url)

    def execute(self, script, arguments):
        return self.driver.execute_async_script(script, *arguments)

    def press(self, selector):
        self.driver.find_element("css selector", selector).click()

    def type(self, selector, text):
        self.driver.find_element("css selector", selector).send_keys(text)

    def download(self, selector, folder):
        self.driver.execute_cdp_cmd("Browser.setDownloadBehavior",
                                    {"behavior": "allow", "downloadPath": str(folder)})
        self.press(selector)
        wait_until(lambda: any(folder.glob("*.json")))
        return next(folder.glob("*.json"))

    def complaints(self):
        """What the console has had since the last call, which includes each refused load."""
        return self.driver.get_log("browser")

    @contextlib.contextmanager
    def hidden(self):
        self.driver.minimize_window()
        yield
        self.driver.maximize_window()
        wait_until(lambda: not self.evaluate("document.hidden"))


@contextlib.contextmanager
def chromium_visitor(profile, webgpu=True):
    """Its adapter is always SwiftShader."""
    flags = ("no-proxy-server", "enable-unsafe-webgpu" if webgpu else "disable-gpu",
             "use-webgpu-adapter=swiftshader",
             f"host-resolver-rules=MAP {INSECURE_HOST} 127.0.0.1, MAP * ~NOTFOUND, "
             "EXCLUDE 127.0.0.1")
    with chromium(profile, flags) as browser:
        yield Chromium(browser)


class Firefox(Visitor):
    """Debian has no geckodriver, so this speaks Marionette, the protocol behind it."""

    has_subgroups = False

    def __init__(self, connection):
        self.stream = connection.makefile("rwb")
        self.receive()
        self.command("NewSession", timeouts={"script": 1000 * SCRIPT_SECONDS})

    def receive(self):
        length = b"".join(iter(lambda: self.stream.read(1) or b":", b":"))
        return json.loads(self.stream.read(int(length)))

    def command(self, name, **parameters):
        message = json.dumps([0, 0, f"WebDriver:{name}", parameters]).encode()
        self.stream.write(b"%d:%s" % (len(message), message))
        self.stream.flush()
        _, _, error, result = self.receive()
        assert not error, error
        return result.get("value")

    def go(self, url):
        self.command("Navigate", url=url)

    def execute(self, script, arguments):
        return self.command("ExecuteAsyncScript", script=script, args=arguments)

    def find(self, selector):
        [element] = self.command("FindElement", using="css selector", value=selector).values()
        return element

    def press(self, selector):
        self.command("ElementClick", id=self.find(selector))

    def type(self, selector, text):
        self.command("ElementSendKeys", id=self.find(selector), text=text)


@contextlib.contextmanager
def firefox_visitor(profile, driver, preferences=None):
    profile.mkdir(exist_ok=True)
    preferences = {"dom.webgpu.enabled": True, "gfx.webgpu.ignore-blocklist": True,
                   "marionette.port": 0, "network.dns.disabled": True, "network.proxy.type": 0,
                   **(preferences or {})}
    (profile / "user.js").write_text("".join(
        f"user_pref({json.dumps(name)}, {json.dumps(value)});\n"
        for name, value in preferences.items()))
    port = profile / "MarionetteActivePort"
    port.unlink(missing_ok=True)
    process = subprocess.Popen(
        ["firefox-esr", "--headless", "--marionette", "--no-remote", "--profile", profile],
        env={**os.environ, "HOME": str(profile), "VK_ICD_FILENAMES": driver_file(driver)},
        stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    try:
        wait_until(lambda: port.exists() and port.read_text())
        with socket.create_connection(("127.0.0.1", int(port.read_text()))) as connection:
            yield Firefox(connection)
    finally:
        process.terminate()
        process.wait()


@contextlib.contextmanager
def hosting(handler):
    """Gives the host, whose `requests` lists the method and path of each."""
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as host:
        host.requests, host.bodies, host.prelude = [], [], ""
        host.url = f"http://127.0.0.1:{host.server_port}"
        threading.Thread(target=host.serve_forever, args=(0.05,), daemon=True).start()
        yield host
        host.shutdown()


class Recording:
    def log_request(self, *arguments):
        self.server.requests.append((self.command, self.path))

    def log_error(self, *arguments):
        pass


def static_host(folder):
    """Its `prelude` is a script that each worker runs first, to stand in for a faulty browser."""
    class Handler(Recording, http.server.SimpleHTTPRequestHandler):
        def do_GET(self):
            if not self.path.endswith("/worker.js"):
                return super().do_GET()
            self.send_response(200)
            self.send_header("Content-Type", "text/javascript")
            self.end_headers()
            with open(self.translate_path(self.path), "rb") as script:
                self.wfile.write(self.server.prelude.encode() + script.read())
    return hosting(functools.partial(Handler, directory=folder))


def proxy(server, prefix):
    """Serves a repository below a path, and any other path is a 404. It keeps the `bodies`."""
    class Handler(Recording, http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            if not self.path.startswith(prefix + "/"):
                return self.send_error(404)
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            self.server.bodies += [body] * bool(body)
            with contextlib.closing(server.connect()) as connection:
                connection.request(self.command, self.path[len(prefix):], body or None,
                                   {**self.headers, "X-Forwarded-Prefix": prefix})
                response = connection.getresponse()
                self.log_request()
                self.send_response_only(response.status)
                for name, value in response.getheaders():
                    self.send_header(name, value)
                self.end_headers()
                with contextlib.suppress(ConnectionError):
                    self.wfile.write(response.read())

        do_POST = do_GET
    return hosting(Handler)


def download_bytes(server, site):
    """Of the probe page and of every script and module in the folder, as a server sends them."""
    files = (f"/web/{path.relative_to(site)}" for path in site.rglob("*")
             if path.suffix in (".js", ".wasm"))
    replies = [server.get(path, headers={"Accept-Encoding": "gzip"}) for path in ("/probe", *files)]
    assert {reply.status for reply in replies} == {200}
    return sum(len(reply.body) for reply in replies)
