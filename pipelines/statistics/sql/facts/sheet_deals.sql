SELECT deal_id FROM {log_versions} WHERE evidence <> 'play'
