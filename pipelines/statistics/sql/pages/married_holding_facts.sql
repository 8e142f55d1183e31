SELECT *, twenties > 0 AS twenty FROM {holding_facts}
