"""`wirtshaus demo` in a real browser."""

import os
import re
import subprocess
import sys

import pytest
from click.testing import CliRunner
from playwright.sync_api import expect, sync_playwright

from bot.cli import main
from tests.support.phone import BROWSER_ARGUMENTS, BROWSER_PATH, needs_browser

SEEDED_PROGRAM = """
from random import Random
from bot.cli import main
from cogs.table import runtime
runtime.SystemRandom = lambda: Random(0)
main()
"""


@pytest.fixture
def demo_url(tmp_path, solutions, solutions_dir):
    (tmp_path / "wirt").symlink_to(solutions_dir)
    with subprocess.Popen(
        [sys.executable, "-c", SEEDED_PROGRAM, "demo", "--no-browser"],
        env=os.environ | {"WIRTSHAUS_DATA_DIR": str(tmp_path), "WIRTSHAUS_LANGUAGE": "de"},
        cwd=tmp_path,
        stdout=subprocess.PIPE,
        text=True,
    ) as demo:
        try:
            yield re.search(r"http://127\.0\.0\.1\S+", demo.stdout.readline())[0]
        finally:
            demo.terminate()
    assert demo.returncode == 0
    assert not (tmp_path / "wirtshaus.sqlite3").exists()


@pytest.fixture(scope="module")
def browser():
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=BROWSER_PATH, args=BROWSER_ARGUMENTS)


@pytest.fixture
def page(demo_url, browser):
    with browser.new_page(viewport={"width": 390, "height": 844}) as page:
        page.goto(demo_url)
        wait_until_idle(page)
        yield page


def wait_until_idle(page):
    """Wait until `page` has no pending request, during which it would drop a click."""
    page.wait_for_function(
        """() => window.simcordPreview?.ready
            && simcordPreview.presentation.viewport.width === innerWidth"""
    )


def click_control(control):
    wait_until_idle(control.page)
    control.click()


def open_menu(page, placeholder):
    """Open the menu with `placeholder`, and return it once it has reloaded its options."""
    chat = page.get_by_role("log")
    click_control(chat.get_by_text(placeholder))
    menu = chat.get_by_role("listbox")
    expect(menu).to_have_attribute("aria-busy", "false")
    return menu


def send_message(page, text):
    field = page.get_by_role("textbox", name="Message")
    field.fill(text)
    click_control(page.get_by_role("button", name="Send"))
    expect(field).to_have_value("")


def select_viewer(page, name):
    wait_until_idle(page)
    page.get_by_label("Viewing as").select_option(label=name)
    wait_until_idle(page)


@needs_browser
def test_a_turn_of_kniffel_on_a_phone(page):
    chat = page.get_by_role("log")
    send_message(page, "/kniffel")
    click_control(chat.get_by_role("button", name="Würfeln"))
    expect(chat).to_contain_text("Würfe übrig: 2")
    die = chat.get_by_role("button").filter(has=page.locator("img")).first
    click_control(die)
    expect(die.locator("img")).to_have_attribute("alt", re.compile(r"white\dh"))
    expect(die.locator("img")).to_have_js_property("naturalWidth", 128)
    click_control(chat.get_by_role("button", name="Chance"))
    click_control(chat.get_by_role("button", name="Ja, eintragen"))
    expect(chat).to_contain_text("Runde 2 von 13")
    expect(chat).to_contain_text(re.compile(r"Chance +\d+"))


@needs_browser
def test_a_picked_command_can_be_sent_from_a_phone(page):
    page.get_by_role("textbox", name="Message").press_sequentially("/schocken")
    click_control(page.get_by_role("option", name="/schocken"))
    for width in (360, 390):
        page.set_viewport_size({"width": width, "height": 740})
        expect(page.get_by_role("button", name="Send")).to_be_in_viewport(ratio=1)
    click_control(page.get_by_role("button", name="Send"))
    expect(page.get_by_role("log")).to_contain_text("Strafdeckel")


@needs_browser
def test_the_viewer_can_be_switched_and_time_can_be_advanced(page):
    chat = page.get_by_role("log")
    send_message(page, "/kniffel open:true")
    click_control(chat.get_by_role("button", name="Menü"))
    click_control(open_menu(page, "Leute einladen").get_by_role("option", name="Ben"))
    click_control(page.get_by_role("button", name="Apply"))
    expect(chat).to_contain_text("@Ben")
    select_viewer(page, "Ben")
    send_message(page, "Bin dabei!")
    expect(chat).to_contain_text("Bin dabei!")
    click_control(chat.get_by_role("button", name="Mitspielen"))
    select_viewer(page, "Anna")
    click_control(chat.get_by_role("button", name="Los geht"))
    send_message(page, "/wait minutes:4")
    expect(chat.get_by_role("button", name="Azubi")).to_be_visible()


@needs_browser
def test_german_command_and_option_names_are_accepted(page):
    chat = page.get_by_role("log")
    send_message(page, "/bestenliste spiel:Mäxchen zeitraum:Diese Woche")
    expect(chat).to_contain_text("Mäxchen · Diese Woche")
    send_message(page, "/mäxchen offen:True tempo:Gemütlich")
    expect(chat).to_contain_text("Mäxchen · Lobby")
    expect(chat).to_contain_text("Gemütlich: ein Tag pro Zug")


@needs_browser
def test_a_menu_does_not_show_the_choice_of_the_one_it_replaces(page):
    chat = page.get_by_role("log")
    send_message(page, "/settings")
    click_control(chat.get_by_role("button", name="Aushang"))
    click_control(open_menu(page, "Kanal wählen").get_by_role("option", name="stammtisch"))
    expect(chat).to_contain_text("Der Aushang erscheint in #stammtisch.")
    click_control(chat.get_by_role("button", name="Zu den Einstellungen"))
    expect(chat.get_by_role("combobox").first).to_have_text("Deutsch")


@needs_browser
def test_guests_fill_a_tournament_and_play_it_to_the_podium(page):
    chat = page.get_by_role("log")
    send_message(page, "/turnier spiel:Mäxchen runden:1")
    expect(chat).to_contain_text("Angemeldet: 12")
    click_control(chat.get_by_role("button", name="Los geht"))
    expect(chat).to_contain_text("1 Tisch spielt noch")
    send_message(page, "/wait minutes:2")
    expect(chat).to_contain_text("Ein Prosit auf")


def test_a_missing_extra_is_reported_with_install_instructions(monkeypatch):
    monkeypatch.setitem(sys.modules, "simcord", None)
    result = CliRunner().invoke(main, ["demo"])
    assert result.exit_code == 1
    assert 'pip install ".[demo]"' in result.stderr
