"""Printing a page to PDF with Edge, Chrome or Chromium."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from regreport.errors import RegreportError, listing
from regreport.options import user_path

SECONDS_TO_PRINT = 120
SECONDS_AFTER_HANDOVER = 30
_COMMANDS = "chromium chromium-browser google-chrome google-chrome-stable microsoft-edge msedge chrome"
_WINDOWS = (r"Microsoft\Edge\Application\msedge.exe", r"Google\Chrome\Application\chrome.exe")
_MACOS = ("Google Chrome", "Microsoft Edge", "Chromium")
_HOW_TO_GET = {
    "win32": "Install Microsoft Edge or Google Chrome",
    "darwin": "Install Google Chrome or Microsoft Edge",
    "linux": "Install Pango (sudo apt install libpango-1.0-0 libpangoft2-1.0-0) or Chromium",
}
_FLAGS = (
    "--headless --disable-gpu --no-first-run --no-pdf-header-footer --generate-pdf-document-outline "
    "--use-mock-keychain --password-store=basic --disable-background-networking --disable-component-update "
    "--disable-sync --disable-extensions --disable-quic "
    # Without these, Edge on Windows, and Chrome in an administrator's terminal, start themselves again and exit.
    "--edge-skip-compat-layer-relaunch --do-not-de-elevate"
)
_failed: set[str] = set()  # These are tried last, so that a class set waits for a broken browser only once.


def chosen_browser() -> str | None:
    """Return the program that REGREPORT_BROWSER names, or None if that is not set."""
    if not (typed := os.environ.get("REGREPORT_BROWSER", "").strip(' "')):  # cmd keeps the quotation marks.
        return None
    if found := shutil.which(typed) or shutil.which(str(user_path(typed))):
        return found
    raise RegreportError(
        f"REGREPORT_BROWSER is set to '{typed}', which is not a program.\n"
        "Set it to the full path of the program file of Edge, Chrome or Chromium, or remove it."
    )


def find_browsers() -> list[str]:
    """Return the browsers to try, in order: the user's choice alone, or else all that are installed."""
    if chosen := chosen_browser():
        return [chosen]
    folders = filter(None, map(os.environ.get, ("PROGRAMFILES(X86)", "PROGRAMFILES", "LOCALAPPDATA")))
    places = [*_COMMANDS.split(), *(str(Path(folder, program)) for folder in folders for program in _WINDOWS)]
    for folder in ("/Applications", user_path("~/Applications")):
        places += [f"{folder}/{name}.app/Contents/MacOS/{name}" for name in _MACOS]
    by_program = {os.path.realpath(found): found for found in filter(None, map(shutil.which, places))}
    return sorted(by_program.values(), key=_failed.__contains__)


def print_with_browser(html: str) -> bytes:
    """Return the page as a PDF, from the first browser that can print it."""
    instead = "Or write a .html file, open it in any browser, and print it to PDF."
    if not (browsers := find_browsers()):
        advice = _HOW_TO_GET.get(sys.platform, _HOW_TO_GET["linux"])
        raise RegreportError(f"a PDF needs Pango or a browser, and neither was found.\n{advice}. {instead}")
    for browser in browsers:
        # A browser installed as a snap cannot see the system's temporary folder.
        folder = Path(tempfile.mkdtemp(prefix="regreport-", dir=Path.home() if browser.startswith("/snap/") else None))
        try:
            if printed := _print_in(folder, browser, html):
                return printed
        finally:
            _remove(folder)
        _failed.add(browser)
    raise RegreportError(
        f"{listing(browsers)} could not print the PDF.\nSet REGREPORT_BROWSER to another browser. {instead}"
    )


def _print_in(folder: Path, browser: str, html: str) -> bytes | None:
    source, target = folder / "page.html", folder / "page.pdf"
    source.write_text(html, encoding="utf-8")
    command = [browser, *_FLAGS.split(), f"--user-data-dir={folder / 'profile'}", f"--print-to-pdf={target}"]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        command.append("--no-sandbox")  # Chromium will not start as root otherwise.
    quiet = subprocess.DEVNULL
    try:
        process = subprocess.Popen([*command, source.as_uri()], stdin=quiet, stdout=quiet, stderr=quiet)
    except OSError:
        return None
    try:
        if printed := _wait_for(target, process):
            with suppress(subprocess.TimeoutExpired):
                process.wait(1)  # A browser that exits by itself removes its own temporary files.
        return printed
    finally:
        process.terminate()
        try:
            process.wait(5)
        except subprocess.TimeoutExpired:
            process.kill()


def _wait_for(target: Path, process: subprocess.Popen[bytes]) -> bytes | None:
    """Return the finished file. Some browsers never exit, and some exit with 0 and leave it to another process."""
    deadline = time.monotonic() + SECONDS_TO_PRINT
    while time.monotonic() < deadline:
        status = process.poll()
        with suppress(OSError):  # It is not there yet, or Windows has locked it while it is written.
            if (content := target.read_bytes()).rstrip().endswith(b"%%EOF"):
                return content
        if status:
            break
        if status == 0:
            deadline = min(deadline, time.monotonic() + SECONDS_AFTER_HANDOVER)
        time.sleep(0.05)
    return None


def _remove(folder: Path) -> None:
    """Remove a folder in which the browser's other processes may hold files open for a few seconds more."""
    for _ in range(50):
        shutil.rmtree(folder, ignore_errors=True)
        if not folder.exists():
            return
        time.sleep(0.1)
