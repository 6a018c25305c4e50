-- A period that has ended is final, so a result keeps the week and the month in which it ended.
-- Both are stored as the date of their first day. 003_final_periods.py fills them in.
ALTER TABLE results ADD COLUMN week TEXT NOT NULL DEFAULT '';
ALTER TABLE results ADD COLUMN month TEXT NOT NULL DEFAULT '';

-- JSON, written before an announcement is sent and cleared once its outcome is known.
ALTER TABLE announcements ADD COLUMN attempt TEXT;

-- Pub Schocken; NULL in other games. 003_pub_results.py fills them in where the log is still stored.
ALTER TABLE results ADD COLUMN lost_halves INTEGER;
ALTER TABLE results ADD COLUMN schock_aus INTEGER;

-- Covering indexes for the pub and daily sections of /stats.
CREATE INDEX pub_results_by_member ON results (guild_id, user_id, place, lost_halves, schock_aus)
WHERE lost_halves NOTNULL;
CREATE INDEX daily_results_by_member ON results (guild_id, user_id, points, daily_day)
WHERE daily_day NOTNULL;

-- Format 2 closed and merged a simultaneous game in several transactions. The scheduler completes
-- any that a stop has interrupted.
UPDATE tables SET due_at = 0 WHERE iif(json_valid(snapshot), snapshot ->> '$.at_once' NOTNULL, 0);

-- A table's log is its segments in the order of their ids, followed by its tail. A move appends to
-- the tail, in the row that it rewrites anyway. The trigger bounds the size of that row.
ALTER TABLE tables RENAME COLUMN log TO log_tail;
CREATE TABLE log_segments (
    id INTEGER PRIMARY KEY,
    table_id INTEGER NOT NULL REFERENCES tables ON DELETE CASCADE,
    steps TEXT NOT NULL -- a line of JSON for each move
);
CREATE INDEX log_segments_by_table ON log_segments (table_id);
CREATE TRIGGER flush_log_tail AFTER UPDATE OF log_tail ON tables WHEN length(new.log_tail) >= 1000
BEGIN
    INSERT INTO log_segments (table_id, steps) VALUES (new.id, new.log_tail);
    UPDATE tables SET log_tail = '' WHERE id = new.id;
END;

-- The table's channel, for /table. NULL unless the seat is open and everyone can see the table.
ALTER TABLE seats ADD COLUMN channel_id INTEGER;
UPDATE seats SET channel_id = (
    SELECT snapshot ->> '$.channel_id' FROM tables
    WHERE id = table_id AND iif(json_valid(snapshot), snapshot ->> '$.private' IS NOT 1, 0)
) WHERE status = 'open';
CREATE INDEX open_seats_by_channel ON seats (guild_id, channel_id, table_id) WHERE status = 'open';

-- Long deletions run in batches. The first transaction records the intent, so that one which a
-- crash has interrupted is resumed.
ALTER TABLE servers ADD COLUMN is_being_deleted INTEGER NOT NULL DEFAULT 0;
CREATE TABLE pending_user_deletions (
    user_id INTEGER NOT NULL,
    guild_id INTEGER -- NULL for all servers
);
-- Queries exclude the entries and results that a row of this table matches.
CREATE TABLE pending_removals (
    id INTEGER PRIMARY KEY,
    guild_id INTEGER NOT NULL,
    game TEXT NOT NULL,
    list TEXT NOT NULL,
    removed_user_id INTEGER,       -- NULL for a reset of the whole list
    last_sequence INTEGER NOT NULL -- later games are not affected
);
-- The highest sequence when results were last deleted, so that no sequence is used twice.
ALTER TABLE servers ADD COLUMN sequence_floor INTEGER NOT NULL DEFAULT 0;

-- Each batch finds its rows without reading any others.
DROP INDEX results_by_member;
DROP INDEX results_by_list;
CREATE INDEX results_by_member ON results (guild_id, user_id, game, sequence);
CREATE INDEX results_by_list ON results (guild_id, game, list, user_id) WHERE list NOTNULL;
CREATE INDEX duels_by_rival ON duels (guild_id, rival_id);

CREATE TABLE tournaments (
    id INTEGER PRIMARY KEY,
    guild_id INTEGER NOT NULL,
    is_open INTEGER NOT NULL,
    due_at REAL NOT NULL, -- a Unix time
    snapshot TEXT NOT NULL
);
CREATE INDEX tournaments_by_due_at ON tournaments (due_at);
CREATE INDEX tournaments_by_guild ON tournaments (guild_id, is_open);

-- One row for each player of a finished tournament. It outlives the tournament's own row.
CREATE TABLE tournament_results (
    guild_id INTEGER NOT NULL,
    user_id INTEGER NOT NULL, -- random and negative for a winner who has deleted their data
    tournament_id INTEGER NOT NULL,
    tournament_name TEXT NOT NULL,
    game TEXT NOT NULL,
    finished_at REAL NOT NULL,
    people INTEGER NOT NULL,
    place INTEGER NOT NULL,
    points REAL NOT NULL,
    PRIMARY KEY (guild_id, user_id, tournament_id)
) WITHOUT ROWID;
CREATE INDEX tournament_winners ON tournament_results (guild_id, finished_at) WHERE place = 1;
