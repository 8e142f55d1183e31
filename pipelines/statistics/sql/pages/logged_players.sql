SELECT DISTINCT unnest([player_0, player_1, player_2]) AS player FROM {stored_logs}
