-- Grows a data folder that has one served course of 200 exercises and two judged submissions, the
-- first wrong and the second right, to 500 students with ten attempts at each exercise.
PRAGMA synchronous = OFF;
PRAGMA cache_size = -1000000;
BEGIN;
CREATE TEMP TABLE numbers AS WITH RECURSIVE up(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM up WHERE n < 500) SELECT n FROM up;
INSERT INTO users (id, username, first_name, last_name, role, created_at)
SELECT 100 + n, 'student' || n, 'Student', hex(n * 7919 % 500), 'student', 0 FROM numbers;
INSERT INTO memberships SELECT 1, 100 + n, 'student' FROM numbers;
INSERT INTO submissions (user_id, exercise_id, course_id, series_id, locale, status, accepted, summary, created_at)
SELECT 100 + student.n, x.exercise_id, 1, x.series_id, 'en', model.status, model.accepted, model.summary, model.created_at
FROM series_exercises x, numbers attempt, numbers student, submissions model
WHERE attempt.n <= 10 AND model.id = 1 + (attempt.n = 10 AND student.n % 5 > 0)
ORDER BY x.exercise_id, attempt.n, student.n;
UPDATE submissions SET judgement_id = id WHERE id > 2;
INSERT INTO sources SELECT s.id, code FROM submissions s JOIN sources ON submission_id = 1 + accepted WHERE s.id > 2;
INSERT INTO judgements (id, submission_id, status, created_at, feedback)
SELECT s.id, s.id, s.status, s.created_at, feedback FROM submissions s JOIN judgements j ON j.id = 1 + accepted WHERE s.id > 2;
INSERT INTO standings
SELECT 1, exercise_id, user_id, COUNT(*), MAX(id), MAX(accepted), MIN(IIF(accepted, id, NULL)), MIN(IIF(accepted, created_at, NULL)), 0
FROM submissions WHERE id > 2 GROUP BY user_id, exercise_id;
COMMIT;
PRAGMA wal_checkpoint(TRUNCATE);
