"""Many reports from one and a seed. Each has its own ID, time and figures, and one in ten has
verdicts of its own."""

import datetime
import json
import random

from timing import HERE

REPORT = HERE / "report.json"  # An H100's, at the standard level.
REPORTS_PER_DEVICE = 20
VARIANTS = 101
VENDOR, DRIVER = 0x10de, "NVIDIA"


def compact(value):
    return json.dumps(value, separators=(",", ":"))


def device_count(reports):
    return max(1, reports // REPORTS_PER_DEVICE)


def identity(device, version):
    text = f"{500 + version}.{device % 7}.4"
    return {"name": f"NVIDIA GeForce RTX {device} Laptop GPU", "device_id": 1 + device,
            "driver_info": text, "driver_version": text}


class Population:
    def __init__(self, model, seed, devices, versions, labels=False):
        self.chance, self.devices, self.versions = random.Random(seed), devices, versions
        self.model, self.labels, self.count = model, labels, 0
        (self.adapter,) = model["adapters"]
        self.traits = list(self.adapter["traits"].items())
        self.variants = [[compact({name: self.measured_again(trait)})[1:-1]
                          for _ in range(VARIANTS)] for name, trait in self.traits]
        # The parts of a summary cannot fail while it holds.
        parts = ("subgroup.", "memory.message_passing_")
        self.holding = [index for index, (name, trait) in enumerate(self.traits)
                        if trait["status"] == "holds" and not name.startswith(parts)]

    def measured_again(self, part):
        if isinstance(part, dict):
            return {key: self.measured_again(value) for key, value in part.items()}
        if isinstance(part, list):
            return list(map(self.measured_again, part))
        return part * self.chance.uniform(0.98, 1.02) if isinstance(part, float) else part

    def report(self):
        """The next one's JSON."""
        chance, number = self.chance, self.count
        self.count += 1
        traits = [variants[int(chance.random() * VARIANTS)] for variants in self.variants]
        while chance.random() < 0.1:
            index = chance.choice(self.holding)
            name, trait = self.traits[index]
            status = chance.choice(["inconclusive", "inconclusive", "violated"])
            traits[index] = compact(
                {name: {"status": status, "probe_version": trait["probe_version"]}})[1:-1]
        which = identity(number % self.devices, chance.randrange(self.versions))
        adapter = {**self.adapter, "identity": {**self.adapter["identity"], **which}, "traits": "@"}
        if self.labels and chance.random() < 0.5:
            adapter["local"] = {"label": f"node-{number % (4 * self.devices)}"}
        when = datetime.datetime(2026, 1, 1) + datetime.timedelta(seconds=chance.getrandbits(24))
        head = {**self.model, "id": f"{chance.getrandbits(96):024x}", "adapters": [adapter],
                "started_at": f"{when.isoformat()}Z", "seed": chance.getrandbits(32)}
        return compact(head).replace('"@"', "{" + ",".join(traits) + "}")

    def write(self, path, count):
        """An array, as `export --all` writes it."""
        with open(path, "w") as file:
            for index in range(count):
                file.write((",\n" if index else "[\n") + self.report())
            file.write("\n]\n")
        return path

    def write_each(self, count):
        names = [f"{self.count + index}.json" for index in range(count)]
        for name in names:
            with open(name, "w") as file:
                file.write(self.report())
        return names
