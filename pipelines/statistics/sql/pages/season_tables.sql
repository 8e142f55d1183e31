-- What each three players scored against one another on each date of a season. A dealer who pays takes no part.
SELECT rules, population, began AS day, player_0, player_1, player_2, count(*) AS deals,
    sum(a) AS total_0, sum(b) AS total_1, sum(c) AS total_2, sum(a * a + b * b + c * c - (a + b + c) ** 2 / 3) AS squares
FROM (
    SELECT *, coalesce(dealer_score, 0)::DOUBLE AS paid,
        score_0 + if(score_0 * paid < 0, paid, 0) AS a, score_1 + if(score_1 * paid < 0, paid, 0) AS b,
        score_2 + if(score_2 * paid < 0, paid, 0) AS c
    FROM {named_seatings}
    WHERE seat = 0 AND has_played AND player_1 IS NOT NULL AND player_2 IS NOT NULL
        AND is_between(began, $since::DATE, $until::DATE)
)
GROUP BY ALL
