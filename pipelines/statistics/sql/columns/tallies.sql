    count(*) AS deals,
    count(*) FILTER (made) AS made,
    coalesce(sum(points), 0)::BIGINT AS points,
    coalesce(sum(points::DOUBLE * points), 0) AS squares
