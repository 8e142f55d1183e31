SELECT * FROM {stored_simulations}
UNION ALL BY NAME
SELECT * FROM {stored_logs}
