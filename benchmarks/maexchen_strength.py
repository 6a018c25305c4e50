"""Win rates of the Wirt, the Azubi and the Stammgast in two-player Mäxchen."""

from collections.abc import Sequence
from functools import lru_cache, partial
from itertools import pairwise
from random import Random

from benchmarks.maexchen_best_response import compute_best_response
from benchmarks.maexchen_players import BOASTFUL, CASUAL, LOUD, TIMID, TRUSTING, WARY, Script
from benchmarks.simulation import (
    Player,
    TimedPlayer,
    format_proportion,
    iterate_positions,
    play_game,
)
from rules.games.house_rules import MaexchenRules
from rules.games.maexchen import Maexchen
from rules.games.moves import Move
from rules.wirt.advisor import Level
from rules.wirt.maexchen.advisor import MaexchenAdvisor
from rules.wirt.maexchen.opponent_model import OpponentModel, observe_round

SCRIPTS = {"timid": TIMID, "trusting": TRUSTING, "loud": LOUD, "boastful": BOASTFUL, "wary": WARY}
GAMES = 10_000
TRAINING_GAMES = 20
"""Games that the Stammgast plays against an opponent before the measurement starts."""
MEASURED_GAMES = 10
REPORT_BOUNDARIES = (0, 1, 2, 3, 4, 5, 10)
"""Game counts that delimit the reported intervals after a strategy switch."""


class Stammgast:
    """Plays seat 0, and keeps its model of the opponent across games."""

    def __init__(self, advisor: MaexchenAdvisor, rng: Random) -> None:
        self._advisor, self._rng = advisor, rng
        self.opponent_model = OpponentModel()

    def __call__(self, view: Maexchen) -> Move:
        return self._advisor.choose_move(view, Level.STAMMGAST, self._rng, self.opponent_model)

    def play_matches(self, opponent: Player[Maexchen], games: int) -> list[bool]:
        results = []
        for _ in range(games):
            for game in iterate_positions(create_game(self._rng), [self, opponent], self._rng):
                if game.last and not game.claims and not game.claim_basis:
                    self.opponent_model = observe_round(self.opponent_model, game.last, 1)
            results.append(game.active_seats == [0])
        return results


def create_game(rng: Random) -> Maexchen:
    return Maexchen.create_initial(MaexchenRules(), 2, rng.randrange(2))


def create_scripted_player(script: Script, rng: Random) -> Player[Maexchen]:
    return partial(script.choose_move, rng=rng)


def play_matches(players: Sequence[Player[Maexchen]], games: int, rng: Random) -> list[bool]:
    """Return for each of `games` games whether `players[0]` won."""
    return [play_game(create_game(rng), players, rng).active_seats == [0] for _ in range(games)]


def report_learning(advisor: MaexchenAdvisor, rng: Random) -> None:
    wirt: Player[Maexchen] = partial(advisor.choose_move, level=Level.WIRT, rng=rng)
    opponents = {
        name: (create_scripted_player(script, rng), GAMES // 5) for name, script in SCRIPTS.items()
    }
    opponents["equilibrium"] = wirt, GAMES
    print(
        f"Games won; the Stammgast's are the {MEASURED_GAMES} "
        f"after his first {TRAINING_GAMES} with a player"
    )
    for name, (opponent, games) in opponents.items():
        learned: list[bool] = []
        while len(learned) < games:
            stammgast = Stammgast(advisor, rng)
            learned += stammgast.play_matches(opponent, TRAINING_GAMES + MEASURED_GAMES)[
                TRAINING_GAMES:
            ]
        baseline = play_matches([wirt, opponent], games, rng)
        print(
            f"  against {name}: Wirt {format_proportion(baseline)}, "
            f"Stammgast {format_proportion(learned)}"
        )
    timed = TimedPlayer(stammgast)
    play_matches([timed, wirt], 200, rng)
    print(f"  The Stammgast takes {timed}")


def report_strategy_switch(advisor: MaexchenAdvisor, rng: Random) -> None:
    print(
        f"Games won by one who feigns a habit for {TRAINING_GAMES}, "
        "then plays the best reply to that"
    )
    for name in ("timid", "trusting", "loud"):
        training_results, switch_results = [], []
        for _ in range(300):
            stammgast = Stammgast(advisor, rng)
            training_results += stammgast.play_matches(
                create_scripted_player(SCRIPTS[name], rng), TRAINING_GAMES
            )
            best_response = create_scripted_player(
                compute_best_response(advisor, stammgast.opponent_model), rng
            )
            switch_results.append(stammgast.play_matches(best_response, REPORT_BOUNDARIES[-1]))
        print(
            f"  {name}, during the feint: "
            f"{format_proportion([not won for won in training_results])}"
        )
        for start, end in pairwise(REPORT_BOUNDARIES):
            lost = [not won for results in switch_results for won in results[start:end]]
            games = f"game {end}" if end == start + 1 else f"games {start + 1} to {end}"
            print(f"    {games} after it: {format_proportion(lost)}")


def report_adaptive_best_response(advisor: MaexchenAdvisor, rng: Random) -> None:
    stammgast = Stammgast(advisor, rng)
    get_best_response = lru_cache(maxsize=1)(partial(compute_best_response, advisor))
    won = stammgast.play_matches(
        lambda view: get_best_response(stammgast.opponent_model).choose_move(view, rng), 500
    )
    print(f"Against a best response in every round, the Stammgast wins {format_proportion(won)}")


def main() -> None:
    advisor, rng = MaexchenAdvisor(), Random(1)
    print(f"The opener wins a round {advisor.opener_round_win_probability:.9f}", end=", ")
    print(f"the game {advisor.opener_game_win_probability:.6f}")
    for name, script in (SCRIPTS | {"casual": CASUAL}).items():
        print(f"  {name}: {script.description}")
    for level in (Level.WIRT, Level.AZUBI):
        bot = TimedPlayer(partial(advisor.choose_move, level=level, rng=rng))
        results = play_matches([create_scripted_player(CASUAL, rng), bot], GAMES, rng)
        print(
            f"The casual player against the {level.title()} "
            f"wins {format_proportion(results)}; {bot}"
        )
    report_learning(advisor, rng)
    report_strategy_switch(advisor, rng)
    report_adaptive_best_response(advisor, rng)


if __name__ == "__main__":
    main()
