"""Headless Chromium, for the tests of pages."""

import contextlib
import os
import shutil

from selenium import webdriver
from selenium.webdriver.chrome.service import Service

DESKTOP, PHONE = 1280, 360


class Browser:
    def __init__(self, driver):
        self.driver = driver

    def open(self, url, width=DESKTOP, scheme="light"):
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", {
            "width": width, "height": 900, "deviceScaleFactor": 1, "mobile": False})
        self.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {
            "features": [{"name": "prefers-color-scheme", "value": scheme}]})
        self.driver.get(url)

    def evaluate(self, expression, *arguments):
        return self.driver.execute_script(f"return {expression}", *arguments)

    def each(self, selector, expression):
        """The value of an expression in `e`, for each element that matches."""
        return self.evaluate(
            f"[...document.querySelectorAll(arguments[0])].map(e => {expression})", selector)

    def texts(self, selector):
        return self.each(selector, r"e.textContent.replace(/\s+/g, ' ').trim()")

    def unfold(self):
        self.each("details", "e.open = true")

    def assert_sound(self):
        """The page fits its window, holds nothing active, and tried to fetch nothing."""
        assert self.evaluate("document.documentElement.scrollWidth <= window.innerWidth")
        assert self.texts("script, img, iframe, object, embed, [src], [onerror], [onload]") == []
        assert self.evaluate("performance.getEntriesByType('resource').length") == 0
        assert self.driver.get_log("browser") == []


@contextlib.contextmanager
def chromium(profile, flags=("disable-gpu",)):
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in ("headless", *flags, "disable-quic", "no-first-run", "disable-sync",
                 "disable-background-networking", "disable-component-update",
                 f"user-data-dir={profile}", *(["no-sandbox"] if os.geteuid() == 0 else [])):
        options.add_argument(f"--{flag}")
    options.set_capability("goog:loggingPrefs", {"browser": "WARNING"})
    with webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options) as driver:
        yield Browser(driver)
