"""The plain CSV, formula safety in every CSV, and exports over Discord's size limit."""

import csv
import io
import json
import zipfile
from itertools import product

import discord
import pytest

from data import results_export
from tests.support.finished_games import finish_among_friends, win_against_wirt
from tests.support.leaderboards import open_moderation_page

EXPORTS = [
    ("settings", "export:plain"),
    ("settings", "export:german"),
    ("privacy", "privacy-export"),
]
FORMULA_NAMES = ["=1+1", "+1", "-1", "@a", " =1", "\t=1", '"=1', "a;=1+1;b", "a,=1+1,b", 'a";=1;']


async def download_csv(harness, dialect):
    page = await open_moderation_page(harness)
    response = await harness.click_button(harness.moderator, page, f"export:{dialect}")
    return response.attachment_bytes


async def request_export(harness, command, custom_id):
    """Return the messages with which the export answers."""
    member = harness.anna if command == "privacy" else harness.moderator
    menu = await harness.run_command(member, command)
    await harness.send_custom_id(member, menu, custom_id)
    return [message for message in harness.get_messages() if message.id > menu.id]


def set_size_limit(monkeypatch, size_limit):
    get_limit = property(lambda _self: size_limit, lambda _self, _value: None)
    monkeypatch.setattr(discord.Interaction, "filesize_limit", get_limit)


def extract_file(content):
    archive = zipfile.ZipFile(io.BytesIO(content))
    [name] = archive.namelist()
    return archive.read(name)


def parse_records(custom_id, content):
    if custom_id == "privacy-export":
        sections = json.loads(content)
        assert sections.pop("about")["user_id"]
        return [(section, item) for section, items in sections.items() for item in items]
    delimiter = ";" if custom_id == "export:german" else ","
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig")), delimiter=delimiter))


async def test_a_program_reads_the_plain_file_without_any_cleanup(harness):
    names = ["007", "Mai 2020", "WAHR", "'tis", 'Jürgen; "J", Sr.', "Anna-Lena 🎲"]
    for name in names:
        member = harness.add_member(name)
        table = await win_against_wirt(harness, member, 200)
    rows = list(csv.DictReader(io.StringIO((await download_csv(harness, "plain")).decode())))
    assert [row["name"] for row in rows] == names
    assert rows[0]["finished"] == "2026-01-01T01:00:00+01:00"
    assert int(rows[-1]["user_id"]) == member.id
    assert int(rows[-1]["table_id"]) == harness.table_ids[table.id]


async def test_no_name_starts_a_formula_whichever_delimiter_a_spreadsheet_assumes(harness):
    for name in FORMULA_NAMES:
        await win_against_wirt(harness, harness.add_member(name), 200)
    for dialect, delimiter in product(["plain", "german", "english"], ",;\t"):
        text = (await download_csv(harness, dialect)).decode("utf-8-sig")
        for row in csv.reader(io.StringIO(text), delimiter=delimiter):
            for cell in row:
                if dialect != "plain" and cell.startswith('="'):
                    assert cell.endswith('"')
                    assert '"' not in cell[2:-1].replace('""', "")  # a string literal
                else:
                    assert not cell.lstrip().startswith(("=", "+", "-", "@")), (dialect, cell)


@pytest.mark.parametrize(("command", "custom_id"), EXPORTS)
async def test_a_large_export_is_zipped_and_then_split(harness, monkeypatch, command, custom_id):
    monkeypatch.setattr(results_export, "BATCH_SIZE", 1)
    for total in range(200, 204):
        await finish_among_friends(harness, total, 100, 150)
    [plain_message] = await request_export(harness, command, custom_id)
    expected_records = parse_records(custom_id, plain_message.attachment_bytes)

    set_size_limit(monkeypatch, len(plain_message.attachment_bytes) - 1)
    [zip_message] = await request_export(harness, command, custom_id)
    assert zip_message.message.attachments[0].filename.endswith(".zip")
    assert extract_file(zip_message.attachment_bytes) == plain_message.attachment_bytes

    size_limit = len(zip_message.attachment_bytes) - 20
    set_size_limit(monkeypatch, size_limit)
    parts = await request_export(harness, command, custom_id)
    records = []
    for number, part in enumerate(parts, start=1):
        assert part.is_ephemeral
        assert part.text.endswith(f"Part {number} of {len(parts)}")
        assert len(part.attachment_bytes) <= size_limit
        records += parse_records(custom_id, extract_file(part.attachment_bytes))
    assert records == expected_records


@pytest.mark.parametrize("game_count", [0, 1])
async def test_a_limit_below_one_record_is_named(harness, monkeypatch, game_count):
    for _game in range(game_count):
        await win_against_wirt(harness, harness.anna, 200)
    set_size_limit(monkeypatch, 9)
    [message] = await request_export(harness, *EXPORTS[0])
    assert message.text == "Discord allows no file here that is large enough."


@pytest.mark.parametrize(("command", "custom_id"), EXPORTS)
async def test_an_upload_follows_a_deferral_and_its_failure_is_reported(
    harness, monkeypatch, command, custom_id
):
    send_followup = discord.Webhook.send

    async def send_with_upload_timeout(webhook, **options):
        if "file" in options:
            raise TimeoutError
        return await send_followup(webhook, **options)

    await win_against_wirt(harness, harness.anna, 200)
    monkeypatch.setattr(discord.Webhook, "send", send_with_upload_timeout)
    [message] = await request_export(harness, command, custom_id)
    assert message.text == "A file did not reach Discord. Please try again."
