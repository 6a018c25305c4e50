-- One row, for what belongs to the installation.
CREATE TABLE installation (
    secret BLOB NOT NULL, -- seeds the daily dice
    clock REAL NOT NULL   -- seconds that the bot has been open; deadlines count in these
);
INSERT INTO installation VALUES (randomblob(32), 0);

CREATE TABLE servers (
    guild_id INTEGER PRIMARY KEY,
    settings TEXT NOT NULL DEFAULT '{}',
    absent_since REAL -- when the bot was first found to be removed
);

CREATE TABLE members (
    guild_id INTEGER NOT NULL,
    user_id INTEGER NOT NULL,
    name TEXT NOT NULL,
    help INTEGER NOT NULL DEFAULT 1,
    habits TEXT,
    PRIMARY KEY (guild_id, user_id)
) WITHOUT ROWID;
CREATE INDEX members_by_user ON members (user_id);

-- A move changes one row, and so is one statement.
CREATE TABLE tables (
    id INTEGER PRIMARY KEY,
    guild_id INTEGER NOT NULL,
    due_at REAL NOT NULL, -- on the installation's clock
    snapshot TEXT NOT NULL,
    log TEXT NOT NULL     -- a line of JSON for each move
);
CREATE INDEX tables_by_due_at ON tables (due_at);
CREATE INDEX tables_by_guild ON tables (guild_id);

CREATE TABLE seats (
    guild_id INTEGER NOT NULL,
    user_id INTEGER NOT NULL,
    status TEXT NOT NULL CHECK (status IN ('open', 'done', 'daily')),
    table_id INTEGER NOT NULL REFERENCES tables ON DELETE CASCADE,
    PRIMARY KEY (guild_id, user_id, status, table_id)
) WITHOUT ROWID;
CREATE INDEX seats_by_table ON seats (table_id);

-- One row for each person and finished game.
CREATE TABLE results (
    guild_id INTEGER NOT NULL,
    user_id INTEGER NOT NULL,
    game TEXT NOT NULL,
    finished_at REAL NOT NULL,
    table_id INTEGER NOT NULL,
    people INTEGER NOT NULL,
    outcome TEXT, -- win, draw or loss; owes or spared in pub Schocken; NULL if a win does not count
    points INTEGER NOT NULL,
    rounds INTEGER NOT NULL,
    decisions INTEGER NOT NULL,
    best_moves INTEGER NOT NULL,
    list TEXT, -- the list that it counts in, if any
    mu REAL,   -- the rating after a game among friends
    sigma REAL,
    rating INTEGER,
    PRIMARY KEY (guild_id, user_id, game, finished_at, table_id)
) WITHOUT ROWID;

-- The lists, worked out as games end, so that showing one never reads the results.
CREATE TABLE entries (
    guild_id INTEGER NOT NULL,
    game TEXT NOT NULL,
    list TEXT NOT NULL,
    since INTEGER NOT NULL, -- where the period starts; 0 for all time; the date of a daily list
    user_id INTEGER NOT NULL,
    score INTEGER NOT NULL,
    rounds INTEGER NOT NULL DEFAULT 0,
    reached_at REAL NOT NULL,
    games INTEGER NOT NULL DEFAULT 0,
    wins INTEGER NOT NULL DEFAULT 0,
    best INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (guild_id, game, list, since, user_id)
) WITHOUT ROWID;
CREATE INDEX entries_by_rank ON entries (guild_id, game, list, since, score DESC, rounds, reached_at);

-- The numbers of /stats, likewise kept up to date.
CREATE TABLE records (
    guild_id INTEGER NOT NULL,
    user_id INTEGER NOT NULL,
    game TEXT NOT NULL, -- '' for all games together
    record TEXT NOT NULL,
    PRIMARY KEY (guild_id, user_id, game)
) WITHOUT ROWID;

CREATE TABLE duels (
    guild_id INTEGER NOT NULL,
    user_id INTEGER NOT NULL,
    rival_id INTEGER NOT NULL,
    game TEXT NOT NULL,
    wins INTEGER NOT NULL,
    draws INTEGER NOT NULL,
    losses INTEGER NOT NULL,
    PRIMARY KEY (guild_id, user_id, rival_id, game)
) WITHOUT ROWID;

-- The mark is a keyed hash that names nobody, so it may outlive a member's data.
CREATE TABLE daily_attempts (
    guild_id INTEGER NOT NULL,
    day INTEGER NOT NULL,
    mark BLOB NOT NULL,
    table_id INTEGER NOT NULL,
    PRIMARY KEY (guild_id, day, mark)
) WITHOUT ROWID;
