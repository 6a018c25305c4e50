"""Weekly and monthly leaderboards, their champions, and daily streaks and wins."""

from datetime import date
from itertools import product

from cogs.leaderboards.moderation.selection import ALL_LEADERBOARDS
from cogs.ui.content import EMBED_LIMIT
from data.repositories import daily_results, leaderboard_entries, members
from data.repositories.leaderboards import LeaderboardKey
from rules.games.base import Outcome
from rules.games.registry import DAILY_GAME, GameName
from rules.periods import PeriodType
from rules.ranking.leaderboard_type import LeaderboardType
from rules.ranking.scoring import PlayerResult
from tests.support.finished_games import finish_among_friends, finish_daily, win_against_wirt
from tests.support.leaderboards import (
    fetch_exported_rows,
    fetch_leaderboard_lines,
    open_moderation_page,
)


async def fetch_champions(harness, **options):
    return await harness.run_command(harness.moderator, "highscores", period="champions", **options)


async def test_a_month_ranks_by_its_own_games_alone(harness):
    for _game in range(3):
        await finish_among_friends(harness, 300, 100)
    january = await fetch_leaderboard_lines(harness, "month")
    await harness.advance_to_date("2026-02-10 20:00+01:00")
    await finish_among_friends(harness, 100, 200)
    for period in ("week", "month"):
        lines = await fetch_leaderboard_lines(harness, period)
        assert lines == [
            "🥇 Ben · **1086** (won 1 of 1, best 200)",
            "🥈 Anna · **954** (won 0 of 1, best 100)",
        ]
    assert (await fetch_leaderboard_lines(harness))[0].startswith("🥇 Anna")
    assert await fetch_leaderboard_lines(harness, "last-month") == january


async def test_ratings_are_explained_only_where_their_list_shows(harness):
    assert "is a rating" not in (await harness.run_command(harness.anna, "highscores")).text
    await finish_among_friends(harness, 300, 100)
    assert "is a rating" in (await harness.run_command(harness.anna, "highscores")).text
    assert "is a rating" not in (await fetch_champions(harness)).text
    await harness.advance_to_date("2026-02-10 20:00+01:00")
    assert "is a rating" in (await fetch_champions(harness)).text


async def test_the_leader_becomes_champion_at_midnight(harness):
    await harness.advance_to_date("2026-12-31 23:59+01:00")
    await win_against_wirt(harness, harness.anna, 300)
    await win_against_wirt(harness, harness.ben, 200)
    assert "No champions yet" in (await fetch_champions(harness)).text
    highscores_message = await harness.run_command(
        harness.moderator, "highscores", period="last-month"
    )
    assert "That month has no highscore" in highscores_message.text
    await harness.advance_to_date("2027-01-01 00:00+01:00")
    await win_against_wirt(harness, harness.clara, 350)
    text = (await fetch_champions(harness)).text
    assert text.endswith(
        "👑 December 2026\n**🏆 Beat the Wirt (only wins count)**\nKniffel: Anna · **300**"
    )
    assert "Ben" not in text
    assert "Clara" not in text


async def test_equal_leaders_are_all_champions(harness):
    january = LeaderboardKey(
        harness.guild.id,
        GameName.KNIFFEL,
        LeaderboardType.FRIENDS,
        PeriodType.MONTH.get_period(date(2026, 1, 1)),
    )
    for sequence, (winner, loser) in enumerate(
        [(harness.anna, harness.clara), (harness.ben, harness.members[3])], start=1
    ):
        game = [
            PlayerResult(winner.id, sequence, 2, 1, Outcome.WIN, 200, 0),
            PlayerResult(loser.id, sequence, 2, 2, Outcome.LOSS, 100, 0),
        ]
        await harness.services.db.run_transaction(leaderboard_entries.add_result, january, game)
    for member in harness.members[:5]:
        await win_against_wirt(harness, member, 250)
    await harness.advance_to_date("2026-02-01 12:00+01:00")
    text = (await fetch_champions(harness, game="kniffel")).text
    assert "Among friends**\nKniffel: Anna, Ben · **1" in text
    assert ": Anna, Ben, Clara, Dirk, Emma · **250**" in text


async def test_the_champion_is_the_best_ranked_player_with_a_win(harness):
    await finish_among_friends(harness, 200, 200, 100, 100)
    await finish_among_friends(harness, 200, 200, 100, 100)
    await finish_among_friends(harness, 200, 100, 300)
    assert (await fetch_leaderboard_lines(harness))[0].startswith("🥇 Anna")
    await harness.advance_to_date("2026-02-01 12:00+01:00")
    assert "Among friends**\nKniffel: Clara · " in (await fetch_champions(harness)).text


async def test_a_month_of_draws_has_no_champion(harness):
    await finish_among_friends(harness, 200, 200)
    await harness.advance_to_date("2026-02-01 12:00+01:00")
    assert "No champions yet" in (await fetch_champions(harness)).text


async def test_months_without_a_champion_fill_no_page(harness):
    await win_against_wirt(harness, harness.anna, 200)
    for month in ("02", "03"):
        await harness.advance_to_date(f"2026-{month}-10 12:00+01:00")
        await finish_among_friends(harness, 200, 200)
    await harness.advance_to_date("2026-04-10 12:00+02:00")
    assert "January 2026" in (await fetch_champions(harness)).text


async def test_rounds_owed_bring_no_medal_and_no_title(harness):
    await harness.play_game(await harness.start_table("schocken", 3))
    [line] = await fetch_leaderboard_lines(harness, "month", "schocken")
    assert line.startswith("`1.` ")
    await harness.advance_to_date("2026-02-01 12:00+01:00")
    assert "No champions yet" in (await fetch_champions(harness)).text


async def test_joint_champions_of_the_daily_game_show_their_days_won(harness):
    for member in (harness.anna, harness.ben):
        await finish_daily(harness, member, 250)
    await harness.advance_to_date("2026-02-01 12:00+01:00")
    assert ": Anna, Ben · **1** day won" in (await fetch_champions(harness)).text


async def test_the_champions_pages_skip_months_without_a_game(harness):
    for month, member in (("01", harness.anna), ("03", harness.ben), ("07", harness.clara)):
        await harness.advance_to_date(f"2026-{month}-10 12:00+01:00")
        await win_against_wirt(harness, member, 200)
    await harness.advance_to_date("2026-09-01 12:00+01:00")
    page = await fetch_champions(harness)
    assert [field.name for field in page.message.embeds[0].fields] == [
        "👑 July 2026",
        "👑 March 2026",
    ]
    await harness.click_button(harness.moderator, page, page.find_action_by_label("▶"))
    assert "January 2026\n**🏆 Beat the Wirt (only wins count)**\nKniffel: Anna" in page.text


async def test_equal_daily_totals_share_the_medal(harness):
    for member, total in ((harness.anna, 292), (harness.ben, 292), (harness.clara, 200)):
        await finish_daily(harness, member, total)
    text = (await harness.run_command(harness.clara, "daily")).text
    assert "🥇 Anna · **292**\n🥇 Ben · **292**\n🥉 Clara · **200** ← you" in text


async def test_streaks_and_days_won(harness):
    totals = {"01-30": (200, 100), "02-01": (100, 200), "02-02": (250, 250), "02-03": (300,)}
    for day, day_totals in totals.items():
        await harness.advance_to_date(f"2026-{day} 12:00+01:00")
        for member, total in zip(harness.members, day_totals, strict=False):
            await finish_daily(harness, member, total)
    db, guild_id = harness.services.db.reader, harness.guild.id

    async def compute_streak(member, day):
        return await daily_results.compute_streak(
            db, guild_id, member.id, DAILY_GAME, date(2026, 2, day)
        )

    async def rank_winners(day):
        today = date(2026, 2, day)
        key = LeaderboardKey(
            guild_id, DAILY_GAME, LeaderboardType.DAILY, PeriodType.MONTH.get_period(today)
        )
        return [
            (entry.rank, entry.name, entry.score)
            for entry in await daily_results.rank_daily_winners(db, key, today)
        ]

    assert await compute_streak(harness.anna, 3) == 3
    assert await compute_streak(harness.ben, 3) == 2
    assert await compute_streak(harness.ben, 4) == 0
    assert await rank_winners(3) == [(1, "Ben", 2), (2, "Anna", 1)]
    assert await rank_winners(4) == [(1, "Ben", 2), (1, "Anna", 2)]
    champions = await fetch_champions(harness)
    assert "**📅 Daily games**\nKniffel: Anna · **1** day won" in champions.text


async def test_a_daily_game_is_exported_once_its_day_is_over(harness):
    await finish_daily(harness, harness.anna, 292)
    assert await fetch_exported_rows(harness) == []
    await harness.advance_to_date("2026-01-02 00:00+01:00")
    [row] = await fetch_exported_rows(harness)
    assert row["mode"] == "daily"
    assert row["daily_day"] == "2026-01-01"
    assert row["points"] == "292"
    assert "Best score **292**" in (await harness.run_command(harness.anna, "stats")).text


async def test_a_moderator_can_remove_a_past_months_champion(harness):
    await win_against_wirt(harness, harness.anna, 300)
    await win_against_wirt(harness, harness.ben, 200)
    await harness.advance_to_date("2026-04-10 12:00+02:00")
    await win_against_wirt(harness, harness.anna, 350)
    message = await open_moderation_page(harness)
    await harness.select_options(
        harness.moderator, message, "moderate-period:kniffel:wirt", "2026-01-01"
    )
    await harness.select_options(
        harness.moderator, message, "remove:kniffel:wirt:2026-01-01", str(harness.anna.id)
    )
    await harness.click_button(harness.moderator, message, message.find_action_by_label("Remove"))
    assert "I have removed the 300 points of Anna." in message.text
    assert ": Ben · **200**" in (await fetch_champions(harness)).text
    assert (await fetch_leaderboard_lines(harness))[0] == "🥇 Anna · **350**"


async def test_a_moderator_can_remove_an_earlier_daily_win(harness):
    await finish_daily(harness, harness.anna, 300)
    await finish_daily(harness, harness.ben, 200)
    await harness.advance_to_date("2026-02-10 12:00+01:00")
    message = await open_moderation_page(harness)
    await harness.select_options(harness.moderator, message, "moderate-pick", "kniffel:daily")
    await harness.select_options(
        harness.moderator, message, "moderate-period:kniffel:daily", "2026-01-01"
    )
    await harness.select_options(
        harness.moderator, message, "remove:kniffel:daily:2026-01-01", str(harness.anna.id)
    )
    await harness.click_button(harness.moderator, message, message.find_action_by_label("Remove"))
    assert ": Ben · **1** day won" in (await fetch_champions(harness)).text


async def test_a_removal_applies_although_the_member_played_before_the_confirmation(harness):
    await finish_among_friends(harness, 300, 100)
    await win_against_wirt(harness, harness.anna, 200)
    confirmations = []
    for name in ("friends", "wirt"):
        confirmations.append(message := await open_moderation_page(harness))
        await harness.select_options(harness.moderator, message, "moderate-pick", f"kniffel:{name}")
        await harness.select_options(
            harness.moderator, message, f"remove:kniffel:{name}:all", str(harness.anna.id)
        )
    await finish_among_friends(harness, 300, 100)
    await win_against_wirt(harness, harness.anna, 250)
    for message in confirmations:
        await harness.click_button(
            harness.moderator, message, message.find_action_by_label("Remove")
        )
    assert "I have removed Anna from this list" in confirmations[0].text
    assert "I have removed the 200 points of Anna." in confirmations[1].text
    lines = await fetch_leaderboard_lines(harness)
    assert [line.split(" · ")[0] for line in lines] == ["🥇 Anna", "🥇 Ben"]
    rows = await fetch_exported_rows(harness)
    assert [row["list"] for row in rows if row["name"] == "Anna"] == ["", "", "", "wirt"]


async def test_the_champions_fit_a_message_with_the_longest_names(harness):
    async def add_champions(db):
        for user_id in range(1, 5):
            await members.save_name(db, harness.guild.id, user_id, "@" * 32)
        for month, game, name in product(range(1, 13), GameName, LeaderboardType):
            period_type = PeriodType.DAY if name is LeaderboardType.DAILY else PeriodType.MONTH
            key = LeaderboardKey(
                harness.guild.id, game, name, period_type.get_period(date(2025, month, 1))
            )
            if (game, name) in ALL_LEADERBOARDS.values():
                await leaderboard_entries.add_result(
                    db,
                    key,
                    [PlayerResult(user_id, 1, 4, 1, Outcome.WIN, 9, 9) for user_id in range(1, 5)],
                )

    await harness.services.db.run_transaction(add_champions)
    for options in ({}, {"game": "kniffel"}, {"game": "schocken"}):
        page = await fetch_champions(harness, **options)
        assert "December 2025" in page.text
        assert len(page.message.embeds[0]) <= EMBED_LIMIT
        assert "November 2025" in page.text
        assert " more · **" in page.text
