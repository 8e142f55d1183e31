SELECT count(*) AS files, coalesce(sum(COLUMNS(['read', 'accepted', 'duplicate', 'rejected', 'held'])), 0)::BIGINT
FROM {runs}
WHERE kind = 'import' AND NOT forgotten
