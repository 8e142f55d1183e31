SELECT deal_id, rules, population, file, line, contract, message, message_hu, wording
FROM {stored_logs} WHERE status <> 'ok'
