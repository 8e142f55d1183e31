-- One row a marriage that was announced, or that a bid of 100 implied.
SELECT deal_id, rules, population, contract, seat, of_seat(seat, player_0, player_1, player_2) AS player,
    CASE WHEN seat = declarer THEN 'declarer' ELSE 'defence' END AS side, 10 * code_at(marriages, 2 * place + 1) AS value
FROM (
    SELECT *, code_at(marriages, 2 * place) AS seat
    FROM (SELECT *, unnest(range(strlen(marriages) // 2)) AS place FROM {stored} WHERE evidence = 'play')
)
