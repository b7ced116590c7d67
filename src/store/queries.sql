-- Each statement follows a line "-- name: NAME", by which the code asks for it.

-- name: inspect
SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master)
FROM pragma_application_id, pragma_user_version;

-- name: application
PRAGMA application_id;

-- name: needs_mending
-- Whether the migration to schema 2 might change a result.
SELECT EXISTS (SELECT 1 FROM outcomes CROSS JOIN adapters ON outcome = outcomes.id
               CROSS JOIN results ON adapter = adapters.id
               WHERE verdicts GLOB '*hang *'
               AND instr(traits, '"reason":"the machine went down when '))
    OR EXISTS (SELECT 1 FROM parcels WHERE state = 'waiting' AND instr(payload, '"failure":"hang"'));

-- name: read_schema_1_as_2
CREATE TEMP VIEW runs AS SELECT *, NULL AS checksum FROM main.runs;

-- name: definition
SELECT sql FROM sqlite_master WHERE name = ?;

-- name: check_integrity
PRAGMA integrity_check(1);

-- name: begin_read
BEGIN;

-- name: begin_write
BEGIN IMMEDIATE;

-- name: commit
COMMIT;

-- name: enlarge_cache
-- In KiB: the indexes of 100,000 runs, which an import writes all over.
PRAGMA cache_size = -16384;

-- name: shrink_cache
-- In KiB: a look-up reads most pages once, and fresh memory is slow.
PRAGMA cache_size = -256;

-- name: delete_run
DELETE FROM runs WHERE id = ?;

-- name: unsent_runs
SELECT report_id FROM runs WHERE origin IS NULL AND complete
AND NOT EXISTS (SELECT 1 FROM parcels WHERE repository = ? AND remote_id = report_id)
ORDER BY started_at, id;

-- name: waiting_parcels
SELECT remote_id, run_id, payload FROM parcels WHERE repository = ? AND state = 'waiting'
ORDER BY attempts, id;

-- name: last_parcel
SELECT CASE WHEN kind = 'report' THEN remote_id END FROM parcels WHERE repository = ?
ORDER BY id DESC LIMIT 1;

-- name: add_parcel
INSERT OR REPLACE INTO parcels (repository, remote_id, kind, run_id, payload) VALUES (?, ?, ?, ?, ?);

-- name: settle_parcel
UPDATE parcels SET state = ?4, attempts = attempts + 1,
                   payload = CASE WHEN ?4 = 'waiting' THEN payload END
WHERE repository = ?1 AND remote_id = ?2 AND kind = ?3 AND state = 'waiting';

-- name: find_pin
SELECT server_key, sequence, etag, (SELECT count(*) FROM crowd_entries WHERE snapshot = snapshots.id)
FROM snapshots WHERE repository = ?;

-- name: forget_snapshot
DELETE FROM snapshots WHERE repository = ?;

-- name: add_snapshot
INSERT INTO snapshots (repository, server_key, sequence, etag) VALUES (?, ?, ?, ?);

-- name: find_crowd_summary
SELECT id FROM crowd_summaries WHERE snapshot = ? AND hash = ? AND summary = ?;

-- name: add_crowd_summary
INSERT INTO crowd_summaries (snapshot, hash, summary) VALUES (?, ?, ?);

-- name: add_crowd_entry
INSERT INTO crowd_entries (snapshot, vendor_id, device_id, name, identity, summary, reports)
VALUES (?, ?, ?, ?, ?, ?, ?);

-- name: add_crowd_details
INSERT INTO crowd_details (entry, json) VALUES (?, ?);

-- name: count_crowd_family
INSERT INTO crowd_families (snapshot, vendor_id, family, summary, reports) VALUES (?, ?, ?, ?, ?)
ON CONFLICT (vendor_id, summary, family) DO UPDATE SET reports = reports + excluded.reports;

-- name: all_crowd
SELECT summary, identity, reports, id FROM crowd_entries;

-- name: crowd_by_ids
SELECT summary, identity, reports, id FROM crowd_entries WHERE vendor_id = ? AND device_id = ?;

-- name: crowd_by_name
SELECT summary, identity, reports, id FROM crowd_entries WHERE name COLLATE NOCASE BETWEEN ? AND ?;

-- name: crowd_of_families
SELECT summary, family, reports, 0 FROM crowd_families WHERE vendor_id = ? ORDER BY family, summary;

-- name: crowd_summary
SELECT summary FROM crowd_summaries WHERE id = ?;

-- name: crowd_details
SELECT json, repository FROM crowd_details
JOIN crowd_entries ON crowd_entries.id = entry JOIN snapshots ON snapshots.id = snapshot
WHERE entry = ?;

-- name: add_run
INSERT INTO runs (report_id, started_at, tool_version, level, seed, complete, families, label, origin,
                  checksum)
VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
ON CONFLICT (report_id) DO NOTHING;

-- name: find_run
SELECT id FROM runs WHERE report_id = ?;

-- name: mark_complete
UPDATE runs SET complete = 1 WHERE id = ?;

-- name: set_checksum
UPDATE runs SET checksum = ?1 WHERE id = ?2 AND checksum IS NOT ?1;

-- name: run_after
SELECT min(id) FROM runs WHERE id > ?;

-- name: find_identity
SELECT id FROM identities WHERE json = ?;

-- name: add_identity
INSERT INTO identities (json, name, vendor_id, device_id) VALUES (?, ?, ?, ?);

-- name: find_outcome
SELECT id FROM outcomes WHERE hash = ? AND verdicts = ?;

-- name: add_outcome
INSERT INTO outcomes (hash, verdicts) VALUES (?, ?);

-- name: add_adapter
INSERT INTO adapters (run, position, identity, outcome, altered_by, description)
VALUES (?, ?, ?, ?, ?, ?);

-- name: find_adapter
SELECT id FROM adapters WHERE run = ? AND position = ?;

-- name: set_outcome
UPDATE adapters SET outcome = ? WHERE id = ?;

-- name: add_results
INSERT INTO results (adapter, traits) VALUES (?, ?);

-- name: runs_oldest_first
SELECT id FROM runs ORDER BY started_at, id;

-- name: runs_newest_first
-- A run that claims to be from the future comes last, or it would hide every new one.
WITH present (time) AS (SELECT strftime('%Y-%m-%dT%H:%M:%SZ', 'now', '+10 minutes'))
SELECT id FROM (SELECT id FROM runs WHERE started_at <= (SELECT time FROM present)
                ORDER BY started_at DESC, id DESC LIMIT -1)
UNION ALL
SELECT id FROM (SELECT id FROM runs WHERE started_at > (SELECT time FROM present)
                ORDER BY started_at DESC, id DESC LIMIT -1);

-- name: runs_by_prefix
SELECT id, report_id = ?1 FROM runs WHERE report_id >= ?1 AND report_id < ?1 || '~'
ORDER BY report_id LIMIT 2;

-- In the next three, an outcome's ID is negated where only misdated imports show it. Its passes
-- then do not count.

-- name: all_evidence
SELECT CASE WHEN NOT imported OR EXISTS (
           SELECT 1 FROM sightings AS s WHERE is_credible(started_at)
           AND (s.identity, s.outcome, s.level, s.imported)
             = (evidence.identity, evidence.outcome, evidence.level, evidence.imported))
       THEN outcome ELSE -outcome END, json, imported, runs, level, evidence.id
FROM identities CROSS JOIN evidence ON identities.id = identity;

-- name: evidence_by_ids
SELECT CASE WHEN NOT imported OR EXISTS (
           SELECT 1 FROM sightings AS s WHERE is_credible(started_at)
           AND (s.identity, s.outcome, s.level, s.imported)
             = (evidence.identity, evidence.outcome, evidence.level, evidence.imported))
       THEN outcome ELSE -outcome END, json, imported, runs, level, evidence.id
FROM identities CROSS JOIN evidence ON identities.id = identity
WHERE vendor_id = ? AND coalesce(device_id, 0) = ?;

-- name: evidence_by_name
SELECT CASE WHEN NOT imported OR EXISTS (
           SELECT 1 FROM sightings AS s WHERE is_credible(started_at)
           AND (s.identity, s.outcome, s.level, s.imported)
             = (evidence.identity, evidence.outcome, evidence.level, evidence.imported))
       THEN outcome ELSE -outcome END, json, imported, runs, level, evidence.id
FROM identities CROSS JOIN evidence ON identities.id = identity
WHERE name COLLATE NOCASE BETWEEN ?1 AND ?2;

-- name: evidence_of_families
SELECT outcome, family, imported, runs, 'quick', 0
FROM family_evidence WHERE vendor_id = ? ORDER BY family, outcome;

-- In the next two, the runs of an identity are read only if none of them counts.

-- name: alterations_by_ids
SELECT DISTINCT json, altered_by FROM identities LEFT JOIN adapters ON adapters.identity = CASE
    WHEN NOT EXISTS (SELECT 1 FROM evidence WHERE identity = identities.id) THEN identities.id END
WHERE vendor_id = ? AND coalesce(device_id, 0) = ?;

-- name: alterations_by_name
SELECT DISTINCT json, altered_by FROM identities LEFT JOIN adapters ON adapters.identity = CASE
    WHEN NOT EXISTS (SELECT 1 FROM evidence WHERE identity = identities.id) THEN identities.id END
WHERE name COLLATE NOCASE BETWEEN ? AND ?;

-- name: verdicts
SELECT verdicts FROM outcomes WHERE id = ?;

-- name: results_of_evidence
SELECT s.adapter, started_at, NOT s.imported OR is_credible(started_at), traits
FROM evidence AS e CROSS JOIN sightings AS s USING (identity, outcome, level, imported)
CROSS JOIN results ON results.adapter = s.adapter
WHERE e.id = ? ORDER BY started_at, s.adapter, results.id;

-- name: span_of_evidence
WITH spans AS (
    SELECT (SELECT min(started_at) FROM sightings AS s
            WHERE (s.identity, s.outcome, s.level, s.imported)
                = (e.identity, e.outcome, e.level, e.imported)) AS first_run_at,
           (SELECT adapter FROM sightings AS s
            WHERE (s.identity, s.outcome, s.level, s.imported)
                = (e.identity, e.outcome, e.level, e.imported)
            ORDER BY started_at DESC, adapter DESC LIMIT 1) AS last_adapter
    FROM json_each(?) CROSS JOIN evidence AS e ON e.id = value)
SELECT (SELECT min(first_run_at) FROM spans), run, position FROM adapters WHERE id = (
    SELECT adapter FROM spans CROSS JOIN sightings ON adapter = last_adapter
    ORDER BY started_at DESC, adapter DESC LIMIT 1);

-- name: run
SELECT report_id, started_at, tool_version, level, seed, complete, families, label, origin, checksum
FROM runs WHERE id = ?;

-- name: adapters_of_run
SELECT description, altered_by, verdicts, adapters.id, hash
FROM adapters LEFT JOIN outcomes ON outcomes.id = outcome
WHERE run = ? ORDER BY position;

-- name: results_of_adapter
SELECT traits FROM results WHERE adapter = ? ORDER BY id;
