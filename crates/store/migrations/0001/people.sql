CREATE TABLE users (
    id BIGSERIAL PRIMARY KEY,
    -- In lower case.
    username TEXT NOT NULL UNIQUE,
    first_name TEXT NOT NULL DEFAULT '',
    last_name TEXT NOT NULL DEFAULT '',
    email TEXT,
    role TEXT NOT NULL,
    locale TEXT,
    -- An Argon2 hash.
    password TEXT,
    -- The OpenID Connect identity.
    issuer TEXT,
    subject TEXT,
    disabled BIGINT NOT NULL DEFAULT 0,
    created_at BIGINT NOT NULL,
    UNIQUE (issuer, subject)
);

CREATE TABLE api_tokens (
    id BIGSERIAL PRIMARY KEY,
    user_id BIGINT NOT NULL REFERENCES users,
    digest TEXT NOT NULL UNIQUE,
    name TEXT NOT NULL,
    created_at BIGINT NOT NULL
);
CREATE INDEX api_tokens_by_user ON api_tokens (user_id);

CREATE TABLE sessions (
    digest TEXT PRIMARY KEY,
    user_id BIGINT NOT NULL REFERENCES users,
    expires_at BIGINT NOT NULL
);
CREATE INDEX sessions_by_user ON sessions (user_id);

-- A person has at most one link that signs in once.
CREATE TABLE links (
    user_id BIGINT PRIMARY KEY REFERENCES users,
    digest TEXT NOT NULL UNIQUE,
    expires_at BIGINT NOT NULL
);

-- By the digest of the name that was typed, so that a refusal does not tell whether it exists.
CREATE TABLE password_tries (
    digest TEXT PRIMARY KEY,
    tries BIGINT NOT NULL,
    expires_at BIGINT NOT NULL
);
CREATE INDEX password_tries_by_expiry ON password_tries (expires_at);
