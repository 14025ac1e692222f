CREATE TABLE courses (
    id BIGSERIAL PRIMARY KEY,
    name TEXT NOT NULL,
    description TEXT NOT NULL DEFAULT '',
    -- Set for the course that mirrors a served repository, which is open to every user.
    repository_id BIGINT UNIQUE REFERENCES repositories,
    -- In the link by which students join, if there is one.
    join_secret TEXT,
    removed BIGINT NOT NULL DEFAULT 0,
    created_at BIGINT NOT NULL,
    updated_at BIGINT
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
    description TEXT NOT NULL DEFAULT '',
    -- The folder that it mirrors, in a served repository.
    folder TEXT,
    position BIGINT NOT NULL,
    deadline BIGINT,
    visibility TEXT NOT NULL DEFAULT 'open',
    -- In the link that opens it while it is hidden.
    secret TEXT,
    removed BIGINT NOT NULL DEFAULT 0,
    created_at BIGINT NOT NULL,
    updated_at BIGINT
);
CREATE INDEX series_by_course ON series (course_id, position);

CREATE TABLE series_exercises (
    series_id BIGINT NOT NULL REFERENCES series,
    exercise_id BIGINT NOT NULL REFERENCES exercises,
    position BIGINT NOT NULL,
    PRIMARY KEY (series_id, exercise_id)
);
CREATE INDEX series_exercises_by_exercise ON series_exercises (exercise_id);

-- Who has followed the link of a hidden series.
CREATE TABLE series_keys (
    series_id BIGINT NOT NULL REFERENCES series,
    user_id BIGINT NOT NULL REFERENCES users,
    PRIMARY KEY (series_id, user_id)
);

CREATE TABLE readings (
    user_id BIGINT NOT NULL REFERENCES users,
    exercise_id BIGINT NOT NULL REFERENCES exercises,
    created_at BIGINT NOT NULL,
    PRIMARY KEY (user_id, exercise_id)
);

-- A summary of judged submissions, written with each verdict, so that no page has to read them all.
CREATE TABLE standings (
    -- 0 for work outside any course.
    course_id BIGINT NOT NULL,
    exercise_id BIGINT NOT NULL,
    user_id BIGINT NOT NULL,
    attempts BIGINT NOT NULL,
    last_id BIGINT NOT NULL,
    last_accepted BIGINT NOT NULL,
    -- The first accepted submission, and when it was handed in.
    solved_id BIGINT,
    solved_at BIGINT,
    changed_at BIGINT NOT NULL,
    PRIMARY KEY (course_id, exercise_id, user_id)
);
CREATE INDEX standings_by_user ON standings (user_id, exercise_id);
