CREATE TABLE courses (
    id BIGSERIAL PRIMARY KEY,
    name TEXT NOT NULL,
    -- Set for the course that mirrors a served repository, which is open to every user.
    repository_id BIGINT UNIQUE REFERENCES repositories,
    removed BIGINT NOT NULL DEFAULT 0,
    created_at BIGINT NOT NULL
);

CREATE TABLE memberships (
    course_id BIGINT NOT NULL REFERENCES courses,
    user_id BIGINT NOT NULL REFERENCES users,
    role TEXT NOT NULL,
    PRIMARY KEY (course_id, user_id)
);
CREATE INDEX memberships_by_user ON memberships (user_id);

CREATE TABLE series (
    id BIGSERIAL PRIMARY KEY,
    course_id BIGINT NOT NULL REFERENCES courses,
    name TEXT NOT NULL,
    -- The folder that it mirrors, in a served repository.
    folder TEXT,
    position BIGINT NOT NULL,
    deadline BIGINT,
    visibility TEXT NOT NULL DEFAULT 'open',
    removed BIGINT NOT NULL DEFAULT 0,
    created_at BIGINT NOT NULL
);
CREATE INDEX series_by_course ON series (course_id, position);

CREATE TABLE series_exercises (
    series_id BIGINT NOT NULL REFERENCES series,
    exercise_id BIGINT NOT NULL REFERENCES exercises,
    position BIGINT NOT NULL,
    PRIMARY KEY (series_id, exercise_id)
);
CREATE INDEX series_exercises_by_exercise ON series_exercises (exercise_id);
