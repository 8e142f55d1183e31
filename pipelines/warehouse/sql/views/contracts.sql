-- One row a contract on the ladder of a stored rule set.
SELECT rules, contract, rank, value, hearts, no_trump, sum(part_loss) / sum(part_value + part_loss) AS break_even
FROM {ladders}
WHERE part <> 'parti' OR part_value = value
GROUP BY rules, contract, rank, value, hearts, no_trump
