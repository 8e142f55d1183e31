SELECT deal_id, rules, population, file, line, contract, message FROM {stored_logs} WHERE status <> 'ok'
