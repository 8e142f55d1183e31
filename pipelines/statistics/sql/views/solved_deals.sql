-- One row a stored deal that was also solved with open cards. Each contract has its own sample.
SELECT deal_id, rules, population, day, contract, made, open_made, declarer_score, open_score,
    declarer_loss, defence_loss
FROM {solved}
