-- One row a contract on the ladder of a stored rule set.
SELECT rules, contract, rank, value, hearts, no_trump, sum(part_loss) / (value + sum(part_loss)) AS break_even
FROM {ladders}
GROUP BY rules, contract, rank, value, hearts, no_trump
