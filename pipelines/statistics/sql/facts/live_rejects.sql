SELECT * FROM {rejects_files} WHERE reject_id NOT IN (SELECT revision FROM {superseded})
