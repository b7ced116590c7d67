-- A family that was left out because the machine had gone down is skipped. Schema 1 has it as a
-- hang, which counts against the adapter. Only its reason tells it from a real one.
CREATE TABLE left_out (adapter INTEGER NOT NULL, result INTEGER NOT NULL, trait TEXT NOT NULL);
CREATE TABLE mended (adapter INTEGER PRIMARY KEY, verdicts TEXT NOT NULL);

-- As text, because SQLite's JSON functions might write the rest of a row in another way.
CREATE TRIGGER left_out_found AFTER INSERT ON left_out
BEGIN
    UPDATE results
    SET traits = replace(traits, '"' || NEW.trait || '":{"status":"error","failure":"hang"',
                                 '"' || NEW.trait || '":{"status":"skipped"')
    WHERE id = NEW.result;
    INSERT OR IGNORE INTO mended
    SELECT adapters.id, verdicts FROM adapters JOIN outcomes ON outcomes.id = outcome
    WHERE adapters.id = NEW.adapter;
    UPDATE mended
    SET verdicts = substr(replace(char(10) || verdicts, char(10) || NEW.trait || ' error hang ',
                                                        char(10) || NEW.trait || ' skipped - '), 2)
    WHERE adapter = NEW.adapter;
END;

-- A damaged row is passed over, so that it does not keep the sound ones from being opened.
INSERT INTO left_out
SELECT adapter, results.id, trait.key
FROM outcomes CROSS JOIN adapters ON outcome = outcomes.id CROSS JOIN results ON adapter = adapters.id
CROSS JOIN json_each(CASE WHEN json_valid(traits) THEN traits ELSE '{}' END) AS trait
WHERE instr(verdicts, ' error hang ')
AND trait.value GLOB '{"status":"error","failure":"hang",*"reason":"the machine went down when *';

-- The triggers on `adapters` move the counts of evidence, and drop outcomes that fall out of use.
INSERT INTO outcomes (hash, verdicts)
SELECT DISTINCT outcome_hash(verdicts), verdicts FROM mended
WHERE NOT EXISTS (SELECT 1 FROM outcomes
                  WHERE hash = outcome_hash(mended.verdicts) AND verdicts = mended.verdicts);

UPDATE adapters
SET outcome = (SELECT outcomes.id FROM mended CROSS JOIN outcomes
               ON hash = outcome_hash(mended.verdicts) AND outcomes.verdicts = mended.verdicts
               WHERE mended.adapter = adapters.id)
WHERE id IN (SELECT adapter FROM mended);

-- A payload has no reasons. It keeps its hangs only if its run is here to show that all are real.
UPDATE parcels SET payload = replace(payload, '"status":"error","failure":"hang"', '"status":"skipped"')
WHERE state = 'waiting' AND run_id NOT IN (
    SELECT report_id FROM runs
    WHERE id NOT IN (SELECT run FROM mended JOIN adapters ON adapters.id = mended.adapter));

DROP TABLE left_out;
DROP TABLE mended;

-- Of the text of a finished run, in hexadecimal. The program fills it in for the runs that are here.
ALTER TABLE runs ADD COLUMN checksum TEXT;
