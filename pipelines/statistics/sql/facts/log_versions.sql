-- Every version of every logged deal, except those of forgotten imports. One that has been shown may be here twice.
FROM (SELECT *, false AS is_copy FROM {logged} UNION ALL BY NAME SELECT *, true AS is_copy FROM {copies})
WHERE run_id NOT IN (SELECT run_id FROM {forgotten})
