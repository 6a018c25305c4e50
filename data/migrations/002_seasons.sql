-- Results get a sequence, a place, and words for how the game was played.

ALTER TABLE results RENAME TO old_results;
ALTER TABLE entries RENAME TO old_entries;
DROP INDEX entries_by_rank;

-- One row for each person and finished game.
CREATE TABLE results (
    guild_id INTEGER NOT NULL,
    sequence INTEGER NOT NULL, -- numbers a server's games in the order in which they ended
    user_id INTEGER NOT NULL,
    game TEXT NOT NULL,
    finished_at REAL NOT NULL, -- decides the week and the month, and orders nothing
    table_id INTEGER NOT NULL,
    mode TEXT NOT NULL,        -- solo, friends, together or daily
    pace TEXT NOT NULL,        -- live or slow
    level TEXT,                -- the computer's, if it had a seat
    rules TEXT,                -- original, house or pub; NULL if the table was gone before format 2
    switches TEXT,             -- the house rules that were on, by their keys
    daily_day TEXT,            -- the date of a daily game
    people INTEGER NOT NULL,
    place INTEGER NOT NULL,    -- among the people
    outcome TEXT,              -- win, draw, loss, owes or spared; without one, in no statistics
    points INTEGER NOT NULL,
    rounds INTEGER NOT NULL,
    decisions INTEGER NOT NULL,
    best_moves INTEGER NOT NULL,
    list TEXT,                 -- the list that it counts in, if any
    rating INTEGER,            -- the all-time rating after a game among friends
    PRIMARY KEY (guild_id, sequence, user_id)
) WITHOUT ROWID;

-- The lists, worked out as games end, so that showing one never reads the results.
CREATE TABLE entries (
    guild_id INTEGER NOT NULL,
    game TEXT NOT NULL,
    list TEXT NOT NULL,
    span TEXT NOT NULL,  -- day, week, month or all
    since TEXT NOT NULL, -- the date on which that season starts
    user_id INTEGER NOT NULL,
    score INTEGER NOT NULL,
    sequence INTEGER NOT NULL,
    rounds INTEGER NOT NULL DEFAULT 0,
    games INTEGER NOT NULL DEFAULT 0,
    wins INTEGER NOT NULL DEFAULT 0,
    best INTEGER NOT NULL DEFAULT 0,
    mu REAL,             -- what the rating among friends is made of
    sigma REAL,
    PRIMARY KEY (guild_id, game, list, span, since, user_id)
) WITHOUT ROWID;

CREATE TEMP TABLE setups (table_id INTEGER PRIMARY KEY, level, rules);
INSERT INTO setups
SELECT id,
    (SELECT coalesce(json_extract(snapshot, '$.level'), 'wirt') FROM json_each(snapshot, '$.seats')
     WHERE json_extract(value, '$.user_id') = 0),
    iif(json_extract(snapshot, '$.house') ISNULL, 'original', 'house')
FROM (SELECT id, snapshot FROM tables);

CREATE TEMP TABLE knockouts (table_id, user_id, nth, PRIMARY KEY (table_id, user_id));
INSERT OR IGNORE INTO knockouts
SELECT tables.id, json_extract(snapshot, '$.seats[' || value || '].user_id'), key
FROM tables, json_each(snapshot, '$.game.out');

-- Format 1 kept a daily game only as an entry of its day's list, under the date's ordinal.
CREATE TEMP TABLE dailies AS
SELECT guild_id, user_id, game, reached_at, score, date(since + 1721424.5) AS day
FROM old_entries WHERE list = 'daily';

-- It kept no places either. They follow from the outcome, and among the losers from the points or
-- from who was knocked out first.
-- A win that it did not count has no outcome: it keeps its row, and leaves its list.
INSERT INTO results
SELECT guild_id,
    dense_rank() OVER (PARTITION BY guild_id ORDER BY finished_at, table_id),
    user_id, game, finished_at, table_id, mode, 'live', level, rules, NULL, daily_day, people, place,
    outcome, points, rounds, decisions, best_moves, list, rating
FROM (
    SELECT guild_id, user_id, game, finished_at, table_id,
        iif(people > 1, 'friends', 'solo') AS mode,
        iif(list = 'wirt', 'wirt', level) AS level,
        CASE WHEN outcome IN ('owes', 'spared') THEN 'pub' WHEN list = 'wirt' THEN 'original'
            ELSE rules END AS rules,
        NULL AS daily_day,
        people,
        -- Those without a row are taken to be ahead of a loser: they stayed at a closed table.
        iif(
            outcome IN ('loss', 'owes'),
            people - count(*) OVER one_game + rank() OVER (
                one_game ORDER BY outcome IS 'loss' OR outcome IS 'owes', points DESC, nth DESC
            ),
            1
        ) AS place,
        outcome, points, rounds, decisions, best_moves,
        iif(outcome ISNULL, NULL, list) AS list,
        rating
    FROM old_results LEFT JOIN setups USING (table_id) LEFT JOIN knockouts USING (table_id, user_id)
    WINDOW one_game AS (PARTITION BY guild_id, finished_at, table_id)
    UNION ALL
    SELECT guild_id, user_id, game, reached_at,
        coalesce((
            SELECT id FROM seats JOIN tables ON id = table_id
            WHERE (seats.guild_id, seats.user_id, status) = (dailies.guild_id, dailies.user_id, 'daily')
                AND json_extract(snapshot, '$.daily.day') = day
        ), 0),
        'daily', NULL, 'original', day, 1, 1, NULL, score, 0, 0, 0, 'daily', NULL
    FROM dailies
);
CREATE INDEX results_by_member ON results (guild_id, user_id, game, sequence, list);
CREATE INDEX results_by_list ON results (guild_id, game, list, finished_at);

-- The all-time lists and the daily ones. Ratings carry on from each member's latest.
INSERT INTO entries (guild_id, game, list, span, since, user_id, score, sequence, rounds, best)
SELECT guild_id, game, list, iif(list = 'daily', 'day', 'all'), coalesce(daily_day, '0001-01-01'),
    user_id, points, sequence, rounds, points
FROM (
    SELECT guild_id, game, list, daily_day, user_id, points, sequence, rounds, row_number() OVER (
        PARTITION BY guild_id, game, list, daily_day, user_id ORDER BY points DESC, rounds, sequence
    ) AS nth
    FROM results NOT INDEXED WHERE list IN ('wirt', 'daily')
) WHERE nth = 1;

INSERT INTO entries (guild_id, game, list, span, since, user_id, score, sequence, games)
SELECT guild_id, game, list, 'all', '0001-01-01', user_id, sum(outcome = 'owes'), max(sequence), count(*)
FROM results NOT INDEXED WHERE list = 'owed' GROUP BY guild_id, game, user_id;

INSERT INTO entries
SELECT guild_id, game, 'friends', 'all', '0001-01-01', user_id, rating, latest, 0, games, wins, best,
    mu, sigma
FROM (
    SELECT guild_id, game, user_id, max(sequence) AS latest, count(*) AS games,
        sum(outcome = 'win') AS wins, max(points) AS best
    FROM results NOT INDEXED WHERE list = 'friends' GROUP BY guild_id, game, user_id
) JOIN (
    SELECT guild_id, game, user_id, rating, mu, sigma, row_number() OVER (
        PARTITION BY guild_id, user_id, game ORDER BY finished_at DESC, table_id DESC
    ) AS nth
    FROM old_results WHERE list = 'friends'
) USING (guild_id, game, user_id) WHERE nth = 1;

CREATE INDEX entries_by_rank ON entries (guild_id, game, list, span, since, score DESC, rounds, sequence);
CREATE INDEX entries_by_member ON entries (guild_id, user_id);

-- Weeks and months need a time zone and the rating model, so the bot works them out once it runs.
UPDATE servers SET settings = json_set(settings, '$.being_recut', json('true'))
WHERE guild_id IN (SELECT guild_id FROM results);

-- The wins without an outcome leave the statistics too, where they counted as games and as duels.
CREATE TEMP TABLE void AS
SELECT guild_id, sequence, user_id, game, points, decisions, best_moves
FROM results WHERE outcome ISNULL AND daily_day ISNULL;

UPDATE duels SET wins = max(0, wins - void_wins.count)
FROM (
    SELECT guild_id, void.user_id, rival.user_id AS rival_id, void.game, count(*) AS count
    FROM void JOIN results rival USING (guild_id, sequence) GROUP BY 1, 2, 3, 4
) void_wins
WHERE (duels.guild_id, duels.user_id, duels.rival_id, duels.game)
    = (void_wins.guild_id, void_wins.user_id, void_wins.rival_id, void_wins.game);

UPDATE records SET record = json_set(
    record,
    '$.games', json_extract(record, '$.games') - games,
    '$.points', coalesce(json_extract(record, '$.points'), 0) - points,
    '$.scored_games', coalesce(json_extract(record, '$.scored_games'), 0) - scored_games,
    '$.decisions', coalesce(json_extract(record, '$.decisions'), 0) - decisions,
    '$.best_moves', coalesce(json_extract(record, '$.best_moves'), 0) - best_moves,
    '$.best', (
        SELECT coalesce(max(points), 0) FROM results INDEXED BY results_by_member
        WHERE (guild_id, user_id) = (records.guild_id, records.user_id)
            AND records.game IN (game, '') AND outcome NOTNULL
    )
)
FROM (
    SELECT guild_id, user_id, iif(all_games, '', game) AS game, count(*) AS games,
        sum(points) AS points, sum(points > 0) AS scored_games, sum(decisions) AS decisions,
        sum(best_moves) AS best_moves
    FROM void, (SELECT 0 AS all_games UNION SELECT 1) GROUP BY 1, 2, 3
) void_games
WHERE (records.guild_id, records.user_id, records.game)
    = (void_games.guild_id, void_games.user_id, void_games.game);
DELETE FROM records
WHERE json_extract(record, '$.games') = 0 AND json_extract(record, '$.pub_games') ISNULL;

DROP TABLE setups;
DROP TABLE knockouts;
DROP TABLE dailies;
DROP TABLE void;
DROP TABLE old_results;
DROP TABLE old_entries;

-- A server's data now also stays while the app is used there without the bot being a member.
ALTER TABLE servers ADD COLUMN bot_is_member INTEGER NOT NULL DEFAULT 0;
-- Format 1 could not tell the two apart, and looked once an hour. The bot was a member if the last
-- game ended well before it was first missed. Either way, the time starts again.
UPDATE servers SET absent_since = NULL, bot_is_member = coalesce(
    absent_since ISNULL
        OR absent_since - 3600 > (SELECT max(finished_at) FROM results WHERE guild_id = servers.guild_id),
    0
);
ALTER TABLE servers RENAME COLUMN absent_since TO kept_until; -- NULL while the bot is a member

-- A change of time zone while the system's date was ahead held the daily game back until then.
UPDATE servers SET settings = json_remove(settings, '$.earliest_day')
WHERE json_extract(settings, '$.earliest_day') > date('now', '+2 days');

-- A rematch now looks the rules up anew, so a table has to say that house rules were asked for.
UPDATE tables SET snapshot = json_set(snapshot, '$.rules_asked', 'house')
WHERE json_extract(snapshot, '$.house') NOTNULL;

-- One row for each server that has switched announcements on.
CREATE TABLE announcements (
    guild_id INTEGER PRIMARY KEY,
    channel_id INTEGER NOT NULL,
    language TEXT NOT NULL,  -- the moderator's, for a server that has set none
    next_day TEXT NOT NULL,  -- earlier days are not to be announced, or not again
    next_month TEXT NOT NULL -- likewise, by the month's first day
);
