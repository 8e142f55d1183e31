-- Over the facts or counts of `doubling`, joined to `part_prices`. First, what the part pays the declarer from one
-- defender: for each step of the stakes, and at the stakes before the call and at the end.
    bonus IS NOT NULL AND paid = 0 AS is_inherited, -- a silent bonus took the parti's place, and its stakes
    CASE WHEN is_inherited THEN bonus / CASE WHEN bonus % (2 * multiplier) = 0 THEN 2 * multiplier ELSE multiplier + 1 END
        WHEN part_made THEN part_value ELSE -loss_step END AS step,
    CASE WHEN is_inherited OR part_made THEN 0 ELSE loss_step - part_loss END + step * multiplier AS at_end,
    CASE WHEN bonus IS NOT NULL AND NOT is_inherited AND gives_way AND stake_before = 1 THEN 0
        ELSE at_end - step * (multiplier - stake_before) END AS at_call,
    CASE WHEN call = 'kontra' THEN at_call - at_end
        WHEN CASE WHEN is_inherited THEN bonus ELSE paid END = 2 * at_end THEN 2 * (at_end - at_call)
        ELSE at_end - at_call END::BIGINT AS gain
