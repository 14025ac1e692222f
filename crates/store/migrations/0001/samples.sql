-- The sample solutions of a version. A row without a file says that the version has been checked.
CREATE TABLE samples (
    version_id BIGINT NOT NULL,
    file TEXT NOT NULL,
    must_fail BIGINT NOT NULL,
    submission_id BIGINT UNIQUE REFERENCES submissions,
    PRIMARY KEY (version_id, file)
);
