-- The rates at which a part, and a kontra on it, neither gain nor lose.
SELECT rules, part,
    min(part_loss / (part_value + part_loss)) AS break_even,
    min(part_value / (part_value + doubled_loss - part_loss)) AS kontra_break_even
FROM {ladders}
GROUP BY ALL
