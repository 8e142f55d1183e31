rules, population, rank() OVER (PARTITION BY rules, population ORDER BY sum(total) DESC) AS place, player,
    count(*) AS evenings, sum(deals)::BIGINT AS deals, sum(total)::BIGINT AS total,
    count(*) FILTER (evening_results.place = 1) AS firsts, count(*) FILTER (evening_results.place = 2) AS seconds,
    count(*) FILTER (evening_results.place = 3) AS thirds, avg(evening_results.place) AS mean_place,
    sum(money)::BIGINT AS money, count(money) AS evenings_for_money
