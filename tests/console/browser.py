"""Finds a Chromium that is already installed, and drives the console in it."""

import os
import shutil
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlencode

from playwright.sync_api import sync_playwright

_COMMANDS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "microsoft-edge")
_WINDOWS = ("Google/Chrome/Application/chrome.exe", "Microsoft/Edge/Application/msedge.exe")
_MACOS = ("Google Chrome", "Chromium", "Microsoft Edge")
_QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--no-proxy-server"]


def find_browser():
    roots = filter(None, map(os.environ.get, ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA")))
    places = [Path(root, file) for root in roots for file in _WINDOWS]
    places += [Path(f"/Applications/{name}.app/Contents/MacOS/{name}") for name in _MACOS]
    return next(filter(None, map(shutil.which, (*_COMMANDS, *map(str, places)))), None)


@contextmanager
def launch():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_browser(), args=_QUIET)


def new_page(browser, **options):
    usual = {"viewport": {"width": 1280, "height": 800}, "locale": "en-GB", "reduced_motion": "reduce"}
    return browser.new_page(**usual | options)


def sign_in(page, service, key=None, **route):
    page.goto(f"{service.url}/console#{urlencode(route)}")
    page.get_by_label("Admin key").fill(key or service.admin_key)
    page.keyboard.press("Enter")


def visit(page, **route):
    """Goes there as a link would, and waits for the new page."""
    page.locator(".page").evaluate("page => page.classList.add('old')")
    page.evaluate("hash => location.hash = hash", urlencode(route))
    page.locator(".page:not(.old)").wait_for()


def open_at(page, service, **route):
    sign_in(page, service, **route)
    page.locator(".page").wait_for()


def button(page, name, exact=True):
    """In the topmost dialog, if there is one."""
    dialogs = page.get_by_role("dialog")
    return (dialogs.last if dialogs.count() else page).get_by_role("button", name=name, exact=exact)
