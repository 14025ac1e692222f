-- Narrow, so that lists and grids read few pages. Status, accepted and summary repeat the
-- current judgement's.
CREATE TABLE submissions (
    id BIGSERIAL PRIMARY KEY,
    user_id BIGINT NOT NULL REFERENCES users,
    exercise_id BIGINT NOT NULL REFERENCES exercises,
    course_id BIGINT REFERENCES courses,
    series_id BIGINT REFERENCES series,
    language TEXT,
    locale TEXT NOT NULL,
    status TEXT NOT NULL DEFAULT 'queued',
    accepted BIGINT NOT NULL DEFAULT 0,
    summary TEXT,
    judgement_id BIGINT,
    created_at BIGINT NOT NULL
);
CREATE INDEX submissions_by_user ON submissions (user_id, id);
CREATE INDEX submissions_by_attempt ON submissions (user_id, exercise_id, id);
CREATE INDEX submissions_by_exercise ON submissions (exercise_id, course_id, id);
CREATE INDEX submissions_by_course ON submissions (course_id, id);

CREATE TABLE sources (
    submission_id BIGINT PRIMARY KEY REFERENCES submissions,
    -- Bytes, because PostgreSQL's text cannot hold a NUL.
    code BYTEA NOT NULL
);

CREATE TABLE rejudges (
    id BIGSERIAL PRIMARY KEY,
    user_id BIGINT NOT NULL REFERENCES users,
    course_id BIGINT REFERENCES courses,
    subject TEXT NOT NULL,
    total BIGINT NOT NULL,
    created_at BIGINT NOT NULL
);

-- Every verdict ever given. The submission names the current one.
CREATE TABLE judgements (
    id BIGSERIAL PRIMARY KEY,
    submission_id BIGINT NOT NULL REFERENCES submissions,
    -- The lease under which it was recorded.
    run BIGINT,
    version_id BIGINT,
    judge_version TEXT,
    rejudge_id BIGINT REFERENCES rejudges,
    previous_status TEXT,
    status TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    -- Until when a slow linter's notes may still follow.
    notes_due BIGINT,
    late_notes TEXT,
    -- JSON, compressed with Zstandard.
    feedback BYTEA NOT NULL
);
CREATE INDEX judgements_by_submission ON judgements (submission_id);
CREATE INDEX judgements_by_rejudge ON judgements (rejudge_id) WHERE rejudge_id IS NOT NULL;

CREATE TABLE queue (
    submission_id BIGINT PRIMARY KEY REFERENCES submissions,
    user_id BIGINT NOT NULL,
    exercise_id BIGINT NOT NULL,
    -- 1 for work that nobody is waiting for.
    background BIGINT NOT NULL,
    turn BIGINT NOT NULL,
    rejudge_id BIGINT,
    created_at BIGINT NOT NULL,
    -- How many hand-ins were waiting when it came.
    depth BIGINT NOT NULL DEFAULT 0,
    tries BIGINT NOT NULL DEFAULT 0,
    run BIGINT,
    worker BIGINT,
    version_id BIGINT,
    lease_until BIGINT
);
CREATE INDEX queue_in_order ON queue (background, turn, submission_id) WHERE run IS NULL;
CREATE INDEX queue_by_user ON queue (user_id, background, turn);
CREATE INDEX queue_by_run ON queue (run) WHERE run IS NOT NULL;
CREATE INDEX queue_by_rejudge ON queue (rejudge_id) WHERE rejudge_id IS NOT NULL;

-- Feedback so far, for streams served by another process than the one that judges.
CREATE TABLE progress (
    submission_id BIGINT NOT NULL,
    run BIGINT NOT NULL,
    position BIGINT NOT NULL,
    commands TEXT NOT NULL,
    PRIMARY KEY (submission_id, run, position)
);

-- In microseconds, for each live hand-in.
CREATE TABLE waits (
    submission_id BIGINT PRIMARY KEY REFERENCES submissions,
    created_at BIGINT NOT NULL,
    judge TEXT NOT NULL,
    language TEXT NOT NULL,
    queued BIGINT NOT NULL,
    preparing BIGINT NOT NULL,
    running BIGINT NOT NULL,
    depth BIGINT NOT NULL,
    recording BIGINT,
    cleaning BIGINT,
    -- From the key press to the painted verdict, as the browser measured it.
    on_screen BIGINT
);
CREATE INDEX waits_by_time ON waits (created_at);

CREATE TABLE workers (
    id BIGINT PRIMARY KEY,
    name TEXT NOT NULL,
    state TEXT NOT NULL,
    slots BIGINT NOT NULL,
    running BIGINT NOT NULL,
    memory_budget BIGINT NOT NULL,
    memory_reserved BIGINT NOT NULL,
    memory_resident BIGINT NOT NULL,
    seen_at BIGINT NOT NULL,
    silent_at BIGINT NOT NULL
);

-- Bundles, unless the operator keeps them in S3.
CREATE TABLE archives (
    hash TEXT PRIMARY KEY,
    content BYTEA NOT NULL
);
