SELECT rules, contract, part, part_value, part_loss, doubled_loss - part_loss AS loss_step,
    coalesce(gives_way, true) AS gives_way
FROM {ladders}
