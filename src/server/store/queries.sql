-- Every statement that both stores share. Each ends at a semicolon that ends a line.

-- name: commit
COMMIT;

-- name: create_repository
INSERT INTO repository VALUES (0, 0, $1, $2);

-- name: version
SELECT version FROM repository;

-- name: set_version
UPDATE repository SET version = $1;

-- name: secrets
SELECT signing_seed, hash_key FROM repository;

-- name: revision
SELECT revision FROM repository;

-- name: set_revision
UPDATE repository SET revision = $1;

-- name: trust_of
SELECT trust FROM rulings WHERE submitter = $1;

-- name: set_trust
INSERT INTO rulings VALUES ($1, $2, $3)
ON CONFLICT (submitter) DO UPDATE SET revision = excluded.revision, trust = excluded.trust;

-- name: any_report
SELECT report_id FROM reports WHERE submitter = $1 LIMIT 1;

-- name: neighbours
SELECT DISTINCT submitter FROM ballots
WHERE network IN (SELECT network FROM ballots WHERE submitter = $1 AND revision = serial)
    AND revision = serial AND submitter <> $1
    AND submitter NOT IN (SELECT submitter FROM rulings WHERE trust <> 'untrusted');

-- name: find_report
SELECT digest, first_ballot, last_ballot FROM reports WHERE submitter = $1 AND report_id = $2;

-- name: report_body
SELECT body FROM reports WHERE submitter = $1 AND report_id = $2 AND digest <> ''
    AND NOT EXISTS (SELECT 1 FROM rulings WHERE submitter = $1 AND trust = 'banned');

-- name: add_report
INSERT INTO reports VALUES ($1, $2, $3, $4, $5, $6);

-- name: add_identity
INSERT INTO identities VALUES ($1, $2, $3) ON CONFLICT DO NOTHING;

-- name: add_outcome
INSERT INTO outcomes VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING;

-- name: add_ballot
INSERT INTO ballots VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10);

-- name: count_introductions
SELECT COUNT(*) FROM introductions WHERE network = $1;

-- name: add_introduction
INSERT INTO introductions VALUES ($1, $2) ON CONFLICT DO NOTHING;

-- name: retract_report
UPDATE reports SET digest = '', body = $3 WHERE submitter = $1 AND report_id = $2;

-- name: retract_ballots
UPDATE ballots SET revision = $3, network = 0, outcome = 0, started_at = '', figures = $4
WHERE serial BETWEEN $1 AND $2;

-- name: rulings_since
SELECT * FROM rulings WHERE revision > $1;

-- name: identities_since
SELECT * FROM identities WHERE revision > $1;

-- name: outcomes_since
SELECT * FROM outcomes WHERE revision > $1;

-- name: ballots_since
SELECT * FROM ballots WHERE revision > $1;

-- name: every_report
SELECT * FROM reports;

-- name: every_introduction
SELECT * FROM introductions;

-- name: every_repository
SELECT * FROM repository;

-- name: add_repository
INSERT INTO repository VALUES ($1, $2, $3, $4);

-- name: keys
SELECT submitter, COALESCE(MAX(trust), 'untrusted'), COUNT(DISTINCT report_id),
    COALESCE(MIN(network), 0)
FROM (SELECT submitter, NULL AS trust, report_id, network FROM ballots WHERE revision = serial
    UNION ALL SELECT submitter, trust, NULL, NULL FROM rulings) AS known
GROUP BY submitter ORDER BY 3 DESC, 4, 1;
