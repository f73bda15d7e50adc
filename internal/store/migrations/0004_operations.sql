-- +goose Up

CREATE INDEX runs_without_verdict_by_time ON runs (finished_at) WHERE cause IS NOT NULL;

-- Counters that only grow. Workers have no port, so the server reports for them.
CREATE TABLE judge_totals (
    name  TEXT NOT NULL,
    label TEXT NOT NULL,
    value BIGINT NOT NULL,
    PRIMARY KEY (name, label)
);

-- The tries that have failed since the judge's last verdict. One row, or none.
CREATE TABLE judge_streak (
    id       BIGINT PRIMARY KEY CHECK (id = 1),
    failures BIGINT NOT NULL,
    first_at BIGINT NOT NULL,
    last_at  BIGINT NOT NULL,
    reason   TEXT NOT NULL -- the last one's
);

-- One row for each incident, with the one alert that tells of it.
CREATE TABLE alerts (
    id        TEXT PRIMARY KEY,
    kind      TEXT NOT NULL,
    subject   TEXT NOT NULL, -- a digest that tells the incidents of one kind apart
    content   TEXT NOT NULL, -- JSON, with nothing of any session
    raised_at BIGINT NOT NULL,
    seen_at   BIGINT NOT NULL, -- when the trouble was last found
    ended_at  BIGINT,
    delivery  TEXT NOT NULL CHECK (delivery IN ('pending', 'delivered', 'failed')),
    attempts  BIGINT NOT NULL,
    cause     TEXT NOT NULL -- why the last attempt failed, or ''
);
CREATE UNIQUE INDEX alerts_open ON alerts (kind, subject) WHERE ended_at IS NULL;
