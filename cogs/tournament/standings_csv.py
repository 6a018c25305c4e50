"""Exports a tournament's standings for a spreadsheet."""

import codecs

from cogs.exports.results_csv import FORMULA_AFTER_DELIMITER, Dialect, encode_rows, escape_as_text
from cogs.ui.attachments import Document
from rules.tournament.standings import Standing, compute_standings
from rules.tournament.state import Tournament

FILE_NAME = "wirtshaus-standings.csv"


async def build_document(tournament: Tournament, dialect: Dialect) -> Document[list[object]]:
    columns = [
        *("place", "name", "user_id", "points"),
        *(metric.name.lower() for metric in tournament.format.tie_breakers),
        *(f"round_{number}" for number in range(1, len(tournament.rounds) + 1)),
        "dropped_round",
    ]
    rows = [_build_cells(standing, dialect) for standing in compute_standings(tournament)]
    return Document(
        FILE_NAME,
        rows,
        lambda records: (codecs.BOM_UTF8, encode_rows([columns, *records], dialect)),
    )


def _build_cells(standing: Standing, dialect: Dialect) -> list[object]:
    player, dropped_index = standing.player, standing.dropped_round_index
    return [
        standing.rank,
        escape_as_text(FORMULA_AFTER_DELIMITER.sub("'", player.name)) if player else "",
        escape_as_text(str(player.user_id)) if player else "",
        _convert_points(standing.points, dialect),
        *standing.tie_breakers.values(),
        *(
            _convert_points(score.points, dialect) if score else ""
            for score in standing.round_scores
        ),
        "" if dropped_index is None else dropped_index + 1,
    ]


def _convert_points(points: float, dialect: Dialect) -> float | str:
    if points == int(points):
        return int(points)
    return str(points).replace(".", ",") if dialect is Dialect.GERMAN else points
