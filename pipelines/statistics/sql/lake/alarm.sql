-- No rows, in the shape of one kind of file; or an error, if the files of that kind are not those in the catalog.
-- Each column holds the error too, so that the optimizer cannot see a filter to be false and skip this.
-- The catalog is read once, as it may be replaced meanwhile; and with no WITH, which DuckDB 1.4 would lose.
SELECT coalesce(COLUMNS(* EXCLUDE (alarm)), error(alarm))
FROM (
    SELECT min(batch) || ' is damaged, or newer than these views. Close this client and run `ulti doctor`.' AS alarm
    FROM (
        SELECT batch, max(amount) FILTER (kind = {kind}) AS sealed,
            bool_or(kind = 'damaged') AS is_damaged, bool_or(kind = {source}) AS needs_counts,
            max(max(amount) FILTER (kind = 'written')) OVER () AS written
        FROM (
            FROM {catalog} WHERE kind IN ({kind}, {source}, 'damaged', 'written')
            UNION ALL BY NAME
            SELECT 'catalog.tsv' AS batch
        )
        GROUP BY batch
    )
    LEFT JOIN (
        SELECT parse_path(filename)[-2] AS batch, sum(size) AS found FROM read_blob({patterns}) GROUP BY ALL
    ) USING (batch)
    WHERE is_damaged OR found <> sealed OR needs_counts AND sealed IS NULL
        -- A batch that was published after this query began may have come too late for the patterns.
        OR sealed IS NOT NULL AND found IS NULL AND written < epoch_ms(now())
        OR written IS NULL AND batch = 'catalog.tsv'
)
LEFT JOIN {blank} ON true
WHERE CASE WHEN alarm IS NULL THEN false ELSE error(alarm) END
