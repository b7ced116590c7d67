"""The server on each store, with the load on the same machine, and the client's `submit` and
`sync`. It uses the tests' own server, database and signer."""

import concurrent.futures
import contextlib
import json
import os
import pathlib
import random
import re
import subprocess
import sys
import time
import urllib.parse

from bench_client import time_queries
from population import DRIVER, REPORT, VENDOR, Population, device_count, identity
from timing import HERE, ROOT, Cost, Program, Table, counted, duration, scratch

sys.path.append(str(ROOT / "tests/cli"))
import servers  # noqa: E402
from mock_repository import Signer  # noqa: E402

VERSIONS = 4
REPORTS_PER_KEY = 5
BATCH = 5000  # Submissions that are signed ahead and held in memory.
NOTE = ("Wall time / CPU time / peak memory. For a route, the first two are for each request, CPU "
        "time is the server's with PostgreSQL's, and memory is the server's. A submission has 8 KB,"
        f" and a device has 20 among {VERSIONS} driver versions. The load shares the machine.")


def cpu_seconds(pid):
    """With that of its children, living or not."""
    process = pathlib.Path(f"/proc/{pid}")
    try:
        own = time.clock_gettime(~pid << 3 | 2)  # What clock_getcpuclockid() gives.
        ended = sum(map(int, (process / "stat").read_text().rpartition(")")[2].split()[13:15]))
        children = (process / f"task/{pid}/children").read_text().split()
    except OSError:  # It has ended, and its parent is charged for it.
        return 0
    return own + ended / os.sysconf("SC_CLK_TCK") + sum(map(cpu_seconds, map(int, children)))


def peak_kib(server):
    """Since the last call."""
    process = pathlib.Path(f"/proc/{server.process.pid}")
    peak = int((process / "status").read_text().split("VmHWM:")[1].split()[0])
    (process / "clear_refs").write_text("5")
    return peak


def get(path):
    return f"GET {path} HTTP/1.1\r\nHost: x\r\n\r\n"


def post(path, body, key_number):
    return (f"POST {path} HTTP/1.1\r\nHost: x\r\nContent-Length: {len(body)}\r\nX-Forwarded-For: "
            f"10.{key_number >> 8 & 255}.{key_number & 255}.1\r\n\r\n{body.decode()}")


class Repository:
    """One server, filled and timed."""

    def __init__(self, server, postgres, table, options, model, size):
        self.server, self.table, self.options, self.size = server, table, options, size
        self.pids = [each.process.pid for each in (server, postgres) if each]
        self.population = Population(model, options.seed, device_count(size), VERSIONS)
        self.signers = [Signer() for _ in range(size // REPORTS_PER_KEY + 2)]
        self.chance, self.sent, self.paths = random.Random(options.seed), [], set()

    def scaled(self, count):
        return 8 if self.options.brief else count

    def replay(self, requests, connections):
        """The cost of them all, and the latency at the median and at p99."""
        self.paths |= {request.split(" ", 2)[1].partition("?")[0] for request in requests}
        stream = "".join(request + "\0" for request in requests).encode()
        before = sum(map(cpu_seconds, self.pids))
        wall, median, p99 = map(float, subprocess.check_output(
            ["./replay", str(self.server.address[1]), str(connections)], input=stream).split())
        cpu = sum(map(cpu_seconds, self.pids)) - before
        return Cost(wall, cpu, peak_kib(self.server)), median, p99

    def load(self, row, requests, connections):
        cost, median, p99 = self.replay(requests, connections)
        self.table.add(f"{row}, {connections} connections",
                       f"{cost._replace(wall=median, cpu=cost.cpu / len(requests))}; "
                       f"{len(requests) / cost.wall:,.0f} a second, p99 {duration(p99)}")

    def fetch(self, row, path):
        """The first request may make what the server then keeps, and is shown if it stands out."""
        first, _, _ = self.replay([get(path)], 1)
        count = max(1, min(21, int(self.options.patience / first.wall)))
        cost, median, _ = self.replay([get(path)] * count, 1)
        later = cost._replace(wall=median, cpu=cost.cpu / count)
        stands_out = first.wall > 4 * median + 0.01
        self.table.add(f"`{row}`", f"{first}; then {duration(median)}" if stands_out else later)

    def submissions(self, count):
        requests = []
        for _ in range(count):
            number, report = self.chance.randrange(len(self.signers)), self.population.report()
            self.sent.append((number, re.search('"id":"(\\w+)"', report)[1]))
            body = self.signers[number].seal("submit", report.encode())
            requests.append(post("/v1/reports", body, number))
        return requests

    def look_ups(self, count):
        def look_up(_):
            asked = identity(self.chance.randrange(self.population.devices),
                             self.chance.randrange(VERSIONS))
            return get("/v1/advice?" + urllib.parse.urlencode(
                {"vendor": VENDOR, "device": asked["device_id"], "name": asked["name"],
                 "driver": DRIVER, "driver_info": asked["driver_info"], "os": "linux"}))
        return list(map(look_up, range(self.scaled(count))))

    def fill(self):
        costs = [self.replay(self.submissions(min(BATCH, self.size - first)), 64)[0]
                 for first in range(0, self.size, BATCH)]
        walls, cpus, peaks = zip(*costs)
        self.table.add("Taking all the reports", Cost(sum(walls), sum(cpus), max(peaks)))

    def keys(self):
        return sorted({self.signers[number].key for number, _ in self.sent})

    def time_reading(self):
        for connections in (16, 64):
            self.load("`/v1/advice`", self.look_ups(20_000), connections)
        devices = [each["id"] for each in self.server.get("/v1/devices", limit=2).json["devices"]]
        number, report = self.sent[0]
        for row, path in {
            "/v1/reports/KEY/ID": f"/v1/reports/{self.signers[number].key}/{report}",
            "/v1/devices/ID": f"/v1/devices/{devices[0]}",
            "/device?id=ID": f"/device?id={devices[0]}",
            "/compare?a=ID&b=ID": f"/compare?a={devices[0]}&b={devices[-1]}",
        }.items():
            self.fetch(row, path)
        for path in ("/v1/devices", "/v1/devices?q=nothing", "/", "/?q=nothing", "/traits",
                     "/trait?name=progress.obe", "/trait?name=shared.read_gbps", "/downloads",
                     "/advice?name=persistent_threads", "/query?name=Apple+M1+Max&api=metal",
                     "/probe", "/manual/README.md",
                     "/v1/snapshot", "/v1/tables/json", "/v1/tables/c", "/v1/tables/rust",
                     "/v1/openapi.json", "/health", "/metrics"):
            self.fetch(path, path)
        # A server that was built without the module has nothing on this route to time.
        self.paths.add("/web/")
        if self.server.get("/web/gputraits.wasm").status == 200:
            self.fetch("/web/gputraits.wasm", "/web/gputraits.wasm")
        pasted = b'AdapterInfo { name: "Apple M1 Max", vendor: 0, device: 0, backend: Metal }'
        self.load("`POST /describe`", [post("/describe", pasted, 0)] * self.scaled(200), 2)
        self.fetch("/v1/advice, an unknown device",
                   f"/v1/advice?vendor={VENDOR}&device=0xfffff&driver={DRIVER}&os=linux")

    def time_writing(self):
        count = self.scaled(2000)
        self.load("`POST /v1/reports`", self.submissions(count), 64)
        reads, writes = self.look_ups(20_000), self.submissions(count // 4)
        with concurrent.futures.ThreadPoolExecutor() as pool:
            beside = pool.submit(self.replay, writes, 2)
            self.load("`/v1/advice` beside submissions", reads, 16)
            beside.result()
        self.load("`POST /v1/retractions`",
                  [post("/v1/retractions", servers.retraction(self.signers[number], report), number)
                   for number, report in self.sent[-count:]], 64)

    def untimed_routes(self):
        """The description has the API, and only the source has the pages."""
        sources = "".join(path.read_text() for path in (ROOT / "src/server").rglob("*.c"))
        routes = set(re.findall(r'\{"(/[^"]*)", \w+, ', sources))
        assert "/" in routes, "the table of routes was not found"
        routes |= {path.partition("{")[0] for path in servers.OPENAPI["paths"]}
        return {route for route in routes if not any(
            path.startswith(route) if route != "/" and route.endswith("/") else path == route
            for path in self.paths)}


def time_client(client, options, table, url):
    def add(row, *arguments, **setting):
        table.add(row, client.time(*arguments, **setting))

    add("`sync`", "sync", "--from", url, once=True)
    add("`sync`, with nothing new", "sync", "--from", url)
    time_queries(client, table, ", after `sync`")
    add("`table` after `sync`", "table")
    population = Population(json.loads(REPORT.read_text()), options.seed + 1, 1, VERSIONS)
    for count in (1, 2 if options.brief else 100):
        add(f"`submit` of {counted(count, 'report')}", "submit", "--yes", "--to", url,
            *population.write_each(count), once=True)
    add("`sync` after those", "sync", "--from", url, once=True)


def time_store(client, operator, options, table, size, postgres):
    def new_database(name):
        return postgres.new_database() if postgres else name

    def operate(row, *arguments, db=None, **setting):
        table.add(row, operator.time(*arguments, "--db", db or database, **setting))

    database = new_database("repository.db")
    subprocess.run(["cc", "-O2", "-pthread", HERE / "replay.c", "-o", "replay"], check=True)
    model = json.loads(client.run("submit", "--dry-run", "--to", "http://127.0.0.1", REPORT))
    # The build that is timed may lack a limit, and so the option that lifts it.
    known = operator.run("--help")
    settings = [f"{name}={value}" for name, value in
                zip(servers.BEHIND_PROXY[::2], servers.BEHIND_PROXY[1::2]) if name in known]
    with servers.Server(database, *settings) as server:
        repository = Repository(server, postgres, table, options, model, size)
        repository.fill()
        keys = repository.keys()
        operate("`ban` of a key", "ban", keys[0], once=True)
        operate("`reset` of it", "reset", keys[0], once=True)
        operate("`trust` of a tenth of the keys", "trust", *keys[::10], once=True)
        operate("`keys`", "keys")
        operate("`review`", "review")
        repository.time_reading()
        time_client(client, options, table, server.url)
        repository.time_writing()
        operate("`backup`", "backup", "backup.db", once=True)
    began = time.monotonic()
    with servers.Server(database) as server:
        table.add("`serve`, until it listens", Cost(
            time.monotonic() - began, cpu_seconds(server.process.pid), peak_kib(server)))
    operator.timed.add("serve")
    operate("`restore`", "restore", "backup.db", db=new_database("restored.db"), once=True)
    if untimed := repository.untimed_routes() | operator.untimed_commands():
        sys.exit(f"these were not timed: {', '.join(sorted(untimed))}")


def tables(client, options):
    operator = Program(options.build / "gputraits-server", options.patience)
    servers.PROGRAM = operator.path
    for store in options.stores:
        table = Table(f"The server on {store}", NOTE)
        for size in options.sizes:
            table.column(counted(size, "report"))
            with scratch(), (servers.Postgres() if store == "PostgreSQL"
                             else contextlib.nullcontext()) as postgres:
                time_store(client, operator, options, table, size, postgres)
        yield table
