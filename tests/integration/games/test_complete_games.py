"""Complete games, from the slash command to the leaderboard entry."""

import re
from itertools import cycle

import pytest

from tests.support.harness import ALL_HOUSE_RULES

GAMES = ["kniffel", "knobel", "schocken", "maexchen"]
EXPECTED_TEXTS = {
    "de": ("Anna gewinnt!", "Neuer Serverrekord", "1/1 Siege"),
    "en": ("Anna wins!", "A new server record", "won 1 of 1"),
}


@pytest.mark.parametrize(("game", "language"), list(zip(GAMES, cycle(["de", "en"]))))
async def test_a_win_against_the_wirt_is_in_the_highscores_after_a_restart(harness, game, language):
    wins, record, _friends = EXPECTED_TEXTS[language]
    await harness.change_setting("language", language)
    table = await harness.play_until_win(game)
    points = (await harness.load_table(table)).position.compute_standings()[0].points
    assert wins in table.text
    assert record in table.text
    assert re.search(rf"🥇 Anna: .*\*\*{points}\*\*", table.text)
    assert table.enabled_actions - {"sheet"} == {"rematch", "review"}

    await harness.restart_bot()
    leaderboard = await harness.run_command(harness.ben, "highscores", game=game)
    assert f"🥇 Anna · **{points}**" in leaderboard.text
    rows = await harness.query_database("SELECT points FROM results WHERE list = 'wirt'")
    assert rows == [(points,)]


@pytest.mark.parametrize(("game", "language"), list(zip(GAMES, cycle(["en", "de"]))))
async def test_a_game_among_friends_enters_the_friends_leaderboard(harness, game, language):
    await harness.change_setting("language", language)
    table = await harness.start_table(game, 2)
    stored = await harness.play_game(table)
    places = [standing.place for standing in stored.position.compute_standings()]
    winner = stored.seats[places.index(1)].name

    lines = (await harness.run_command(harness.clara, "highscores", game=game)).text.splitlines()
    [first] = [line for line in lines if line.startswith("🥇")]
    assert first.startswith(f"🥇 {winner} · ")
    assert EXPECTED_TEXTS[language][2] in first


@pytest.mark.parametrize(
    ("game", "player_count"), [("kniffel", 5), ("schocken", 7), ("maexchen", 7)]
)
async def test_a_full_table_under_all_house_rules(harness, game, player_count):
    await harness.change_setting("house", *ALL_HOUSE_RULES)
    table = await harness.start_table(game, player_count, wirt=True, rules="house")

    def assert_line_width(_stored):
        assert "```" not in table.text or max(map(len, table.code_block_lines)) <= 28

    await harness.play_game(table, until=assert_line_width)
    assert len(await harness.query_database("SELECT * FROM results")) == player_count
    assert ": review\n" in (await harness.click_button(harness.ben, table, "review")).text


@pytest.mark.parametrize(
    ("game", "player_count"), [("kniffel", 1), ("knobel", 1), ("schocken", 1), ("schocken", 8)]
)
async def test_a_click_takes_one_request(harness, game, player_count):
    table = await harness.start_table(game, player_count, wirt=player_count == 1)
    request_count, click_count = (
        len(harness.env.http_requests),
        len(harness.env.backend.interactions),
    )
    await harness.play_game(table)
    assert (
        len(harness.env.http_requests) - request_count
        == len(harness.env.backend.interactions) - click_count
    )


async def test_a_loss_is_no_highscore(harness):
    table = await harness.run_command(harness.anna, "kniffel")
    await harness.play_game(table, choose=lambda view: view.get_legal_moves()[-1])
    assert "Wirt wins!" in table.text
    leaderboard = await harness.run_command(harness.anna, "highscores", game="kniffel")
    assert "Nobody yet. The Wirt is waiting" in leaderboard.text


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"level": "azubi"}, "Unranked: Azubi"),
        ({"level": "stammgast"}, "Unranked: Stammgast"),
        ({"rules": "house"}, "Unranked: house rules"),
    ],
)
async def test_an_unranked_table_shows_the_reason_and_enters_no_leaderboard(
    harness, options, reason
):
    await harness.change_setting("house", "double")
    assert reason in (await harness.run_command(harness.anna, "maexchen", **options)).text
    assert reason in (await harness.play_until_win("maexchen", **options)).text
    assert await harness.query_database("SELECT * FROM entries") == []
