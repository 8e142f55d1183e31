-- The held records that the user did not want. That answer is stored as their own run's.
SELECT * FROM {held_files} AS held
SEMI JOIN {cleared} AS cleared ON cleared.reject_id = held.revision AND cleared.run_id = held.run_id
