"""Printing a page to PDF with Edge, Chrome or Chromium."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from regreport.errors import RegreportError
from regreport.options import user_path

SECONDS = 120
_COMMANDS = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "microsoft-edge",
    "msedge",
    "chrome",
)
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
    "--disable-sync --disable-extensions --disable-quic"
)


def find_browser() -> str | None:
    folders = filter(None, map(os.environ.get, ("PROGRAMFILES(X86)", "PROGRAMFILES", "LOCALAPPDATA")))
    places = [os.environ.get("REGREPORT_BROWSER", ""), *_COMMANDS]
    places += [str(Path(folder, program)) for folder in folders for program in _WINDOWS]
    for folder in ("/Applications", user_path("~/Applications")):
        places += [f"{folder}/{name}.app/Contents/MacOS/{name}" for name in _MACOS]
    return next(filter(None, map(shutil.which, filter(None, places))), None)


def print_with_browser(html: str) -> bytes:
    browser = find_browser()
    instead = "Or write a .html file, open it in any browser, and print it to PDF."
    if browser is None:
        advice = _HOW_TO_GET.get(sys.platform, _HOW_TO_GET["linux"])
        raise RegreportError(f"a PDF needs Pango or a browser, and neither was found.\n{advice}. {instead}")
    # A browser installed as a snap cannot see the system's temporary folder.
    parent = Path.home() if browser.startswith("/snap/") else None
    with tempfile.TemporaryDirectory(prefix="regreport-", dir=parent, ignore_cleanup_errors=True) as name:
        source, target = Path(name, "page.html"), Path(name, "page.pdf")
        source.write_text(html, encoding="utf-8")
        command = [browser, *_FLAGS.split(), f"--user-data-dir={Path(name, 'profile')}", f"--print-to-pdf={target}"]
        if hasattr(os, "geteuid") and os.geteuid() == 0:
            command.append("--no-sandbox")  # Chromium will not start as root otherwise.
        if printed := _run_until_printed([*command, source.as_uri()], target):
            return printed
    raise RegreportError(f"{browser} could not print the PDF.\nSet REGREPORT_BROWSER to another browser. {instead}")


def _run_until_printed(command: list[str], target: Path) -> bytes | None:
    """Some versions never exit after printing, so the finished file is what to wait for."""
    try:
        process = subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        )
    except OSError:
        return None
    deadline = time.monotonic() + SECONDS
    try:
        while time.monotonic() < deadline:
            ended = process.poll() is not None
            content = target.read_bytes() if target.exists() else b""
            if content.rstrip().endswith(b"%%EOF"):
                return content
            if ended:
                break
            time.sleep(0.05)
        return None
    finally:
        process.terminate()
        try:
            process.wait(5)
        except subprocess.TimeoutExpired:
            process.kill()
