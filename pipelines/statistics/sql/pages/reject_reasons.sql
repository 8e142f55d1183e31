SELECT coalesce(reason, status) AS status, count(*) AS times FROM {rejects} GROUP BY ALL
