-- How a contract's figure changes when stronger bots play the same deals as a baseline. A null contract is all of them.
SELECT rules, population, baseline, contract, measure, deals::BIGINT AS deals, base_deals::BIGINT AS base_deals,
    base, value, value - base AS change, value - base - margin AS change_low, value - base + margin AS change_high
FROM (
    -- The two means share some deals, and their errors cancel as far as those deals' values go together.
    SELECT *, student_t(least(deals, base_deals) - 1) * sqrt(greatest(0, round(
        (squares - total * value) / deals / deals + (base_squares - base_total * base) / base_deals / base_deals
        - 2 * (products - base * shared_total - value * shared_base_total + value * base * shared_deals)
            / deals / base_deals,
        12
    )) * least(deals, base_deals) / nullif(least(deals, base_deals) - 1, 0)) AS margin
    FROM (
        SELECT *, total / nullif(deals, 0) AS value, base_total / nullif(base_deals, 0) AS base
        FROM (
            SELECT rules, population, baseline, contract, measure,
                sum(deals) AS deals, sum(total) AS total, sum(squares) AS squares,
                sum(base_deals) AS base_deals, sum(base_total) AS base_total, sum(base_squares) AS base_squares,
                sum(shared_deals) AS shared_deals, sum(shared_total) AS shared_total,
                sum(shared_base_total) AS shared_base_total, sum(products) AS products
            FROM {pair_sums}
            GROUP BY ALL
        )
    )
)
WHERE total + base_total > 0 OR measure <> 'share'
