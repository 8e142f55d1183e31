SELECT wilson_low(round(rate * n), n) AS success_low, wilson_high(round(rate * n), n) AS success_high
FROM (SELECT unnest($rates::DOUBLE[]) AS rate, unnest($counts::BIGINT[]) AS n)
