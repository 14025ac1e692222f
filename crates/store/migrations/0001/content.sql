CREATE TABLE repositories (
    id BIGSERIAL PRIMARY KEY,
    name TEXT NOT NULL,
    source TEXT NOT NULL UNIQUE,
    removed BIGINT NOT NULL DEFAULT 0,
    created_at BIGINT NOT NULL,
    synced_at BIGINT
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
    -- The default, and all that a student may choose.
    language TEXT NOT NULL,
    languages TEXT NOT NULL,
    memory BIGINT NOT NULL,
    sound BIGINT NOT NULL,
    created_at BIGINT NOT NULL
);
CREATE INDEX versions_by_exercise ON versions (exercise_id);
