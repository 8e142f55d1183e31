-- One row a kontra or rekontra that was said.
SELECT deal_id, rules, population, contract, turn, seat, part, call, trumps, made AS won, multiplier, gain
FROM {kontra_gain_facts}
