"""Places, lost halves and Schock aus in the export and in /stats."""

from tests.support.finished_games import play_pub_rounds
from tests.support.leaderboards import fetch_exported_rows

COLUMNS = ("name", "place", "outcome", "lost_halves", "schock_aus")


async def play_pub_game(harness):
    """Ben takes five Deckel, Clara loses the first half, and Dirk the other two."""
    rounds = ("115 322 653 653", "653 111 322 653", "111 111 653 322", "- - 111 322")
    await play_pub_rounds(harness, *rounds)


async def test_the_export_has_places_lost_halves_and_schock_aus(harness):
    await play_pub_game(harness)
    rows = await fetch_exported_rows(harness)
    assert [tuple(row[column] for column in COLUMNS) for row in rows] == [
        ("Anna", "1", "spared", "0", "1"),
        ("Ben", "2", "spared", "0", "2"),
        ("Clara", "3", "spared", "1", "1"),
        ("Dirk", "4", "owes", "2", "0"),
    ]


async def test_stats_after_three_pub_games(harness):
    for _game in range(3):
        await play_pub_game(harness)
    stats_message = await harness.run_command(harness.clara, "stats")
    assert stats_message.text.splitlines()[1:] == [
        "**Clara**",
        "Pub Schocken",
        "Rounds owed: **0** in 3 games",
        "Mean place: **3.0**",
        "Halves lost: **3**",
        "Schock aus thrown: **3**",
        "The chart of wins needs two games other than pub Schocken and the daily game.",
    ]


async def test_stats_say_when_only_some_games_have_these_figures(harness):
    await play_pub_game(harness)
    sql = "UPDATE results SET lost_halves = NULL, schock_aus = NULL"
    await harness.services.db.run_transaction(lambda db: db.execute(sql))
    assert "Mean place" not in (await harness.run_command(harness.ben, "stats")).text
    await play_pub_game(harness)
    text = (await harness.run_command(harness.ben, "stats")).text
    assert "in 2 games\nThe rest is known for only 1 of them:\nMean place: **2.0**" in text
