-- Of exercises, or of one judge.
CREATE TABLE repositories (
    id BIGSERIAL PRIMARY KEY,
    name TEXT NOT NULL,
    source TEXT NOT NULL UNIQUE,
    is_judge BIGINT NOT NULL DEFAULT 0,
    owner_id BIGINT REFERENCES users,
    default_judge TEXT,
    access_token TEXT,
    private_key TEXT,
    public_key TEXT,
    webhook_secret TEXT NOT NULL,
    removed BIGINT NOT NULL DEFAULT 0,
    created_at BIGINT NOT NULL,
    -- These three are from the last sync that succeeded.
    synced_at BIGINT,
    revision TEXT,
    problems TEXT NOT NULL DEFAULT '[]',
    failure TEXT,
    -- A judge's current version and its default memory limit.
    bundle TEXT,
    memory BIGINT NOT NULL DEFAULT 0
);
CREATE UNIQUE INDEX judges_by_name ON repositories (name) WHERE is_judge = 1 AND removed = 0;

-- At most one row: the process that may publish or collect bundles.
CREATE TABLE content_lease (
    id BIGINT PRIMARY KEY,
    holder BIGINT NOT NULL,
    lease_until BIGINT NOT NULL
);

CREATE TABLE exercises (
    id BIGSERIAL PRIMARY KEY,
    repository_id BIGINT NOT NULL REFERENCES repositories,
    path TEXT NOT NULL,
    -- Its place among the repository's exercises.
    position BIGINT NOT NULL DEFAULT 0,
    token TEXT,
    reading BIGINT NOT NULL,
    name_en TEXT NOT NULL,
    name_nl TEXT NOT NULL,
    -- Guards the description's address.
    secret TEXT NOT NULL,
    -- No foreign key: backups copy tables in order, so references may not form a circle.
    version_id BIGINT NOT NULL,
    -- What the last sync had to say, even if an older version still serves.
    problem TEXT,
    removed BIGINT NOT NULL DEFAULT 0,
    created_at BIGINT NOT NULL
);
CREATE INDEX exercises_by_path ON exercises (repository_id, path);

CREATE TABLE versions (
    id BIGSERIAL PRIMARY KEY,
    exercise_id BIGINT NOT NULL REFERENCES exercises,
    bundle TEXT NOT NULL,
    judge TEXT NOT NULL,
    -- The version of that judge, unless it is built in or missing.
    judge_bundle TEXT,
    -- The default, and all that a student may choose.
    language TEXT NOT NULL,
    languages TEXT NOT NULL,
    -- What a worker must have free, and what the exercise would need under a judge that asks for less.
    memory BIGINT NOT NULL,
    own_memory BIGINT NOT NULL,
    sound BIGINT NOT NULL,
    created_at BIGINT NOT NULL
);
CREATE INDEX versions_by_exercise ON versions (exercise_id);
