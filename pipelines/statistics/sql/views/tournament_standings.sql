-- One row a player in a duplicate tournament: the boards of one date that were played at more than one table.
SELECT rules, population, day, rank() OVER (PARTITION BY rules, population, day ORDER BY round(sum(gain), 6) DESC) AS place,
    player, count(*) AS boards, sum(score)::BIGINT AS total, sum(gain) AS gain, avg(matchpoints) AS matchpoints
FROM {board_results}
WHERE others > 0
GROUP BY rules, population, day, player
