SELECT * FROM {rejects_files}
WHERE run_id NOT IN (SELECT run_id FROM {forgotten}) AND reject_id NOT IN (SELECT revision FROM {superseded})
