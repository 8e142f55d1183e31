count(*) AS deals, avg(loss) AS loss,
    mean_low(sum(loss), sum(loss * loss), count(*)) AS loss_low,
    mean_high(sum(loss), sum(loss * loss), count(*)) AS loss_high
