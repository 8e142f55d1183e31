-- One row a contract on the ladder of a stored rule set.
SELECT rules, contract, rank, value, hearts, no_trump,
    -- Combined parts are paid one by one, so no single rate says whether they gain.
    CASE WHEN count(*) = 1 THEN min(part_loss / (part_value + part_loss)) END AS break_even
FROM {ladders}
WHERE part <> 'parti' OR part_value = value
GROUP BY rules, contract, rank, value, hearts, no_trump
