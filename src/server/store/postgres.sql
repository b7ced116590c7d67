-- What PostgreSQL spells in its own way.

-- name: begin_read
BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY;

-- name: begin_write
BEGIN ISOLATION LEVEL READ COMMITTED;

-- name: lock
-- Writers take turns, so that revisions become visible in their order. The number spells "GPUT".
-- A server that freezes during its turn loses it.
SELECT pg_advisory_xact_lock(1196447060),
    set_config('idle_in_transaction_session_timeout', '10s', true);

-- name: tables
SELECT tablename::text FROM pg_tables WHERE schemaname = current_schema();

-- name: configure
-- Any setting but "off" waits for the disk, and the operator's may wait for a standby too.
-- A prepared statement keeps one plan for any parameter, and for "revision > $1" that would read
-- the whole table at each change, so sequential scans are turned off. That inflates the cost of
-- the scans that remain enough to start the JIT compiler, so it is turned off too.
SELECT set_config('lock_timeout', '15s', false),
    set_config('enable_seqscan', 'off', false), set_config('jit', 'off', false),
    set_config('synchronous_commit', replace(current_setting('synchronous_commit'), 'off', 'on'),
        false);
