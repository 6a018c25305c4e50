"""Win rates of the Wirt and the Azubi in two-player Schocken and pub Schocken."""

from functools import partial
from random import Random
from time import process_time

from benchmarks.simulation import Player, TimedPlayer, format_proportion, play_game
from rules.games.moves import Move, Stop
from rules.games.pub_schocken import PubSchocken
from rules.games.schocken import Attempt, Schocken
from rules.wirt.advisor import Level
from rules.wirt.schocken.advisor import SchockenAdvisor
from rules.wirt.schocken.pub_advisor import PubSchockenAdvisor
from rules.wirt.schocken.pub_turn import choose_baseline_move

GAMES = 10_000
PUB_TABLES = {2: 1500, 4: 1500, 8: 500}
"""Game count by seat count."""


def choose_casual_move(view: Schocken) -> Move:
    """Return the plain move, except that a responding player stops as soon as they lead."""
    replying = view.attempts and view.throws
    if replying and view.get_hand_rank(
        Attempt(view.current_seat, view.throws)
    ) > view.get_hand_rank(view.attempts[0]):
        return Stop()
    return choose_baseline_move(view)


def simulate_losses[S: Schocken](
    game: type[S], players: list[Player[S]], games: int, rng: Random
) -> list[bool]:
    """Return for each of `games` games whether `players[0]` lost. The starting seat rotates."""
    starts = (game.create_initial(len(players), number % len(players)) for number in range(games))
    return [play_game(start, players, rng).loser == 0 for start in starts]


def report_original(rng: Random) -> None:
    start = process_time()
    advisor = SchockenAdvisor()
    print(f"Two seats, solved in {process_time() - start:.3f} s")
    print(f"  The opener wins a half {advisor.opener_half_win_probability:.9f}", end=", ")
    print(f"the game {advisor.opener_game_win_probability:.6f}")
    for level in (Level.WIRT, Level.AZUBI):
        for name, person in (("plain", choose_baseline_move), ("casual", choose_casual_move)):
            bot = TimedPlayer(partial(advisor.choose_move, level=level, rng=rng))
            won = format_proportion(simulate_losses(Schocken, [person, bot], GAMES, rng))
            print(f"  The {level.title()} beats a {name} player in {won}; {bot}")


def report_pub(rng: Random) -> None:
    start = process_time()
    advisor = PubSchockenAdvisor()
    print(f"The pub game among plain players, prepared in {process_time() - start:.3f} s")
    for seats, games in PUB_TABLES.items():
        print(f"  {seats} seats, where a plain player would lose {100 / seats:.1f} %")
        for level in (Level.WIRT, Level.AZUBI):
            bot = TimedPlayer(partial(advisor.choose_move, level=level, rng=rng))
            lost = format_proportion(
                simulate_losses(
                    PubSchocken, [bot, *[choose_baseline_move] * (seats - 1)], games, rng
                )
            )
            print(f"    The {level.title()} loses {lost}; {bot}")


def main() -> None:
    print("A plain player holds ones, turns sixes, and stands on a Schock or General.")
    print("A casual one also stands once he is ahead when replying.")
    report_original(Random(1))
    report_pub(Random(1))


if __name__ == "__main__":
    main()
