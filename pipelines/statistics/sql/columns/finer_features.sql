{features},
{holdings},
    CASE WHEN contract LIKE '%betli' THEN count_holes(hand) END AS holes
