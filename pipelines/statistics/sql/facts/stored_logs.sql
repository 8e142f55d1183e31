SELECT * FROM {entries} WHERE is_penalty IS NOT true
