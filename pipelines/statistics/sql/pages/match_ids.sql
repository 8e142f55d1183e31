-- A simulated match has the id of its first deal, which spares grouping them all.
SELECT DISTINCT match_id FROM {stored} WHERE match_id IS NOT NULL AND (source = 'log' OR deal_id = match_id)
