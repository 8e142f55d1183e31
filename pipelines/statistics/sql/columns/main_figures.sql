{figures},
    sum(main_made) / sum(deals) AS main_rate,
    wilson_low(sum(main_made), sum(deals)) AS main_low, wilson_high(sum(main_made), sum(deals)) AS main_high
