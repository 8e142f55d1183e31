-- One row a refused record, until it is corrected or its import is forgotten.
SELECT run_id, file, line, record_id, status, reason, "at", message, raw FROM {live_rejects}
