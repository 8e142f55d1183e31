rules, population,
    CASE WHEN NOT is_guest(player) THEN rank() OVER (PARTITION BY rules, population, is_guest(player) ORDER BY sum(total) DESC) END
        AS place, player,
    count(*) AS evenings, sum(deals)::BIGINT AS deals, sum(total)::BIGINT AS total,
    count(*) FILTER (evening_results.place = 1) AS firsts, count(*) FILTER (evening_results.place = 2) AS seconds,
    count(*) FILTER (evening_results.place = 3) AS thirds, avg(evening_results.place) AS mean_place,
    sum(money)::DECIMAL(18, 4) AS money, count(money) AS evenings_for_money, count(DISTINCT day) AS days
