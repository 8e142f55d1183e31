-- One row a call in an auction, passes included.
SELECT deal_id, calls.rules, population, call + 1 AS turn, call % 3 AS seat, rungs.contract,
    code_at(auction, 2 * call) >= {TOOK_TALON} AS took_talon,
    card_name(code_at(discards, 2 * call + 1)) || ' ' || card_name(code_at(discards, 2 * call)) AS discard
FROM (
    SELECT deal_id, rules, population, auction, discards, unnest(range(strlen(auction) // 2)) AS call
    FROM {stored}
) AS calls
LEFT JOIN {rungs} AS rungs ON rungs.rules = calls.rules AND rungs.code = code_at(auction, 2 * call + 1)
