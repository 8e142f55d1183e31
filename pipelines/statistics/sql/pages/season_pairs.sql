-- How each player did against each other one in a season, in the deals that both played.
SELECT rules, population, player, opponent, count(*) AS evenings, sum(deals)::BIGINT AS deals,
    count(*) FILTER (own > theirs) AS ahead, count(*) FILTER (own < theirs) AS behind,
    sum(own)::BIGINT AS total, sum(theirs)::BIGINT AS opponent_total
FROM (
    SELECT rules, population, evening_id, player, of_seat(other, player_0, player_1, player_2) AS opponent,
        count(*) AS deals, sum(score) AS own, sum(of_seat(other, score_0, score_1, score_2)) AS theirs
    FROM {named_seatings} AS seatings, range(3) AS others(other)
    WHERE has_played AND other <> seat AND is_between(began, $since::DATE, $until::DATE)
    GROUP BY ALL
)
WHERE opponent IS NOT NULL
GROUP BY ALL
