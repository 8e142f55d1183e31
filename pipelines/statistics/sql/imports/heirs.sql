-- Once the runs in `gone` are forgotten, exactly one version must count of each deal with cards that still has any.
CREATE TABLE staying AS SELECT deal_id, revision, run_id FROM {shown_logs} ANTI JOIN gone USING (run_id) WHERE evidence = 'play';

CREATE TABLE heirs AS
SELECT deal_id, revision, run_id, is_copy
FROM {log_versions} ANTI JOIN gone USING (run_id) ANTI JOIN staying USING (deal_id)
QUALIFY row_number() OVER (PARTITION BY deal_id ORDER BY revision DESC, is_copy) = 1;

-- There are none, unless the ledger has been damaged.
CREATE TABLE doubles AS
FROM staying WHERE deal_id IN (SELECT deal_id FROM staying GROUP BY deal_id HAVING count(*) > 1)
QUALIFY row_number() OVER (PARTITION BY deal_id ORDER BY revision DESC) > 1;

CREATE TABLE tally AS
SELECT count(*) FILTER (NOT stays) AS removed, count(*) FILTER (stays) AS kept,
    (SELECT count(*) FROM heirs WHERE NOT is_copy) AS restored
FROM (
    SELECT DISTINCT deal_id, deal_id IN (SELECT deal_id FROM staying UNION ALL SELECT deal_id FROM heirs) AS stays
    FROM {log_versions} SEMI JOIN gone USING (run_id)
)
