SELECT * FROM {evening_results} WHERE is_between(day, $since::DATE, $until::DATE)
