SELECT rules, population, day, contract, payment,
{tallies}
FROM {payment_facts}
GROUP BY ALL
