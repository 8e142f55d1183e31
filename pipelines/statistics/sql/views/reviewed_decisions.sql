-- One row a choice that a player had in a reviewed deal, judged on what that seat knew.
SELECT deal_id, rules, population, bot AS reviewer, day, seat, of_seat(seat, player_0, player_1, player_2) AS player,
    step, move, decision, kind, chosen, best, loss, loss_low, loss_high, is_mistake, unbiased_loss
FROM {decisions} JOIN {stored_logs} USING (deal_id, revision)
