-- The date of a deal's evening: one before six in the morning belongs to the day before. Midnight is a bare date.
least(day, written_at[:10]::DATE - (written_at[12:19] BETWEEN '00:00:01' AND '05:59:59')::INTEGER)
