-- How each contract would fare on the solved deals if everyone saw all cards and played perfectly.
SELECT rules, population, contract,
{figures}
FROM (
    SELECT rules, population, contract,
{tallies}
    FROM {solved_facts}
    GROUP BY ALL
)
GROUP BY ALL
